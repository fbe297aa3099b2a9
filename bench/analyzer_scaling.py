#!/usr/bin/env python3
"""How `dayu-analyze report` scales: in time with ten times the input, in memory, and against the run.

growth  time for a made-up trace and for one ten times its size; at most twelve times as long
memory  the peak for 10 million operations, and for 10,000 tasks with 100,000 datasets; at most 1 GiB
runs    time against that of the traced load of loads.c that made the trace; less than 1

A time is the least of the rounds. Exits with 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import made_up_traces as shapes
from overhead import HERE, LOADS, build

GROWTH = {
    shapes.random_rows: 100_000,
    shapes.points: 100_000,
    shapes.columns: 100_000,
    shapes.tiles: 100_000,
    shapes.interleaved_writers: 100_000,
    shapes.read_modify_write: 100_000,
    shapes.datasets: 10_000,
    shapes.files: 10_000,
    shapes.tasks: 1_000,
    shapes.one_file: 1_000,
    shapes.crowd: 1_000,
    shapes.conversation: 10_000,
    shapes.virtual_sources: 5_000,
}
MEMORY = {shapes.random_rows: 10_000_000, shapes.tasks: 10_000}
PARTS = ["growth", "memory", "runs"]


def measure(command, rounds, **options):
    """Seconds and peak MiB."""
    results = []
    for _ in range(rounds):
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{command[0]} failed with status {process.returncode}")
        results.append((time.perf_counter() - began, usage.ru_maxrss / 1024))
    return min(results)


class Bench:
    def __init__(self, arguments):
        self.arguments = arguments
        self.prefix = arguments.dayu.resolve()
        self.missed = False

    def show(self, title, text, met):
        self.missed |= not met
        print(f"{title:22}{text}{'' if met else '  MISSED'}", flush=True)

    def report(self, trace, rounds):
        return measure([self.prefix / "bin/dayu-analyze", "report", trace], rounds)

    def report_on(self, shape, size, rounds):
        """The trace is written by a child, or its memory would count towards the analyzer's peak."""
        with tempfile.TemporaryDirectory(dir=self.arguments.folder) as folder:
            size = int(size * self.arguments.scale)
            subprocess.run([sys.executable, shapes.__file__, shape.__name__, str(size), folder], check=True)
            return self.report(folder, rounds)

    def growth(self):
        for shape, size in GROWTH.items():
            small, _ = self.report_on(shape, size, self.arguments.rounds)
            large, peak = self.report_on(shape, 10 * size, self.arguments.rounds)
            text = f"{small:6.3f} s, then {large:6.3f} s: {large / small:4.1f} times, {peak:4.0f} MiB"
            self.show(shape.__name__, text, large <= 12 * small)

    def memory(self):
        for shape, size in MEMORY.items():
            seconds, peak = self.report_on(shape, size, 1)
            text = f"{size * self.arguments.scale:,.0f}: {peak:.0f} MiB, {seconds:.1f} s"
            self.show(shape.__name__, text, peak <= 1024)

    def runs(self):
        clean = {key: value for key, value in os.environ.items() if not key.startswith(("DAYU_", "HDF5_"))}
        traced = clean | {"HDF5_VOL_CONNECTOR": "dayu", "HDF5_PLUGIN_PATH": f"{self.prefix}/lib/dayu/plugin"}
        with tempfile.TemporaryDirectory() as programs:
            program = build(self.arguments.hdf5, Path(programs) / "loads")
            for load in LOADS:
                pairs = [self.run_and_report(program, load, traced) for _ in range(self.arguments.rounds)]
                run, report = map(min, zip(*pairs, strict=True))
                self.show(load, f"run {run:.3f} s, report {report:.3f} s: {report / run:.2f}", report < run)

    def run_and_report(self, program, load, environment):
        with tempfile.TemporaryDirectory(dir=self.arguments.folder) as folder:
            run, _ = measure([program, load, str(self.arguments.scale)], 1, cwd=folder, env=environment)
            return run, self.report(Path(folder) / "dayu-trace", 1)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--dayu", type=Path, default=HERE.parent / "build/prefix", help="DaYu's prefix")
    parser.add_argument("--hdf5", type=Path, default=Path(sys.prefix), help="a serial HDF5's prefix")
    parser.add_argument("--folder", help="where the data and the traces go; the temporary folder by default")
    parser.add_argument("--rounds", type=int, default=3)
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
