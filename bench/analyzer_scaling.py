#!/usr/bin/env python3
"""How `dayu-analyze report` scales: in time with ten times the input, in memory, and against the run.

growth  time for a made-up trace and for one ten times its size; at most twelve times as long
memory  the peak for 10 million operations, and for 10,000 tasks with 100,000 datasets; at most 1 GiB
runs    time against that of the traced load of loads.c that made the trace; less than 1

Each round runs both sides of a ratio, and a figure is the median of the rounds. Exits with 1 if
a target is missed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import made_up_traces as shapes
from overhead import HERE, LOADS, SHORT_LOAD_ROUNDS, build

SIZED_IN_OPERATIONS = [
    shapes.random_rows,
    shapes.points,
    shapes.columns,
    shapes.tiles,
    shapes.plain_reads,
    shapes.interleaved_writers,
    shapes.read_modify_write,
]
GROWTH = dict.fromkeys(SIZED_IN_OPERATIONS, 100_000) | {
    shapes.datasets: 10_000,
    shapes.files: 10_000,
    shapes.tasks: 1_000,
    shapes.one_file: 1_000,
    shapes.crowd: 1_000,
    shapes.racers: 1_000,
    shapes.overlapping_racers: 1_000,
    shapes.turn_takers: 1_000,
    shapes.gather: 5_000,
    shapes.conversation: 10_000,
    shapes.virtual_sources: 5_000,
    shapes.shared_file_ranks: 1_000,
    shapes.own_file_ranks: 1_000,
}
MEMORY = dict.fromkeys(SIZED_IN_OPERATIONS, 10_000_000) | {shapes.tasks: 10_000}
PARTS = ["growth", "memory", "runs"]


def measure(command, processor_time=False, **options):
    """Seconds and peak MiB."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command[0]} failed with status {process.returncode}")
    seconds = usage.ru_utime + usage.ru_stime if processor_time else time.perf_counter() - began
    return seconds, usage.ru_maxrss / 1024


def medians(rounds):
    return map(statistics.median, zip(*rounds, strict=True))


class Bench:
    def __init__(self, arguments):
        self.arguments = arguments
        self.prefix = arguments.dayu.resolve()
        self.missed = False

    def show(self, title, text, met):
        self.missed |= not met
        print(f"{title:22}{text}{'' if met else '  MISSED'}", flush=True)

    def report(self, trace):
        return measure([self.prefix / "bin/dayu-analyze", "report", trace], self.arguments.cpu)

    @contextmanager
    def trace_of(self, shape, size):
        """The trace is written by a child, or its memory would count towards the analyzer's peak."""
        with tempfile.TemporaryDirectory(dir=self.arguments.folder) as folder:
            size = int(size * self.arguments.scale)
            subprocess.run([sys.executable, shapes.__file__, shape.__name__, str(size), folder], check=True)
            if not self.arguments.cpu:
                os.sync()
            yield folder

    def growth_round(self, small_trace, large_trace):
        """Small runs on both sides of the large one meet the same drift of the machine's speed."""
        before = [self.report(small_trace)[0] for _ in range(2)]
        large, peak = self.report(large_trace)
        small = statistics.mean(before + [self.report(small_trace)[0] for _ in range(2)])
        return small, large, large / small, peak

    def growth(self):
        for shape, size in GROWTH.items():
            with self.trace_of(shape, size) as first, self.trace_of(shape, 10 * size) as second:
                rounds = [self.growth_round(first, second) for _ in range(self.arguments.rounds)]
            small, large, ratio, peak = medians(rounds)
            text = f"{small:6.3f} s, then {large:6.3f} s: {ratio:4.1f} times, {peak:4.0f} MiB"
            self.show(shape.__name__, text, ratio <= 12)

    def memory(self):
        for shape, size in MEMORY.items():
            with self.trace_of(shape, size) as trace:
                seconds, peak = self.report(trace)
            text = f"{size * self.arguments.scale:,.0f}: {peak:.0f} MiB, {seconds:.1f} s"
            self.show(shape.__name__, text, peak <= 1024)

    def runs(self):
        clean = {key: value for key, value in os.environ.items() if not key.startswith(("DAYU_", "HDF5_"))}
        traced = clean | {"HDF5_VOL_CONNECTOR": "dayu", "HDF5_PLUGIN_PATH": f"{self.prefix}/lib/dayu/plugin"}
        with tempfile.TemporaryDirectory() as programs:
            program = build(self.arguments.hdf5, Path(programs) / "loads")
            for load in LOADS:
                count = self.arguments.rounds * (SHORT_LOAD_ROUNDS if load == "process" else 1)
                run, report, ratio = medians(self.run_round(program, load, traced) for _ in range(count))
                self.show(load, f"run {run:.3f} s, report {report:.3f} s: {ratio:.2f}", ratio < 1)

    def run_round(self, program, load, environment):
        with tempfile.TemporaryDirectory(dir=self.arguments.folder) as folder:
            run, _ = measure(
                [program, load, str(self.arguments.scale)], self.arguments.cpu, cwd=folder, env=environment
            )
            report, _ = self.report(Path(folder) / "dayu-trace")
            return run, report, report / run


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--dayu", type=Path, default=HERE.parent / "build/prefix", help="DaYu's prefix")
    parser.add_argument("--hdf5", type=Path, default=Path(sys.prefix), help="a serial HDF5's prefix")
    parser.add_argument("--folder", help="where the data and the traces go; the temporary folder by default")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--cpu", action="store_true", help="take processor time, as on a busy machine")
    parser.add_argument("--scale", type=float, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    bench = Bench(arguments)
    for part in arguments.parts or PARTS:
        getattr(bench, part)()
    sys.exit(bench.missed)


if __name__ == "__main__":
    main()
