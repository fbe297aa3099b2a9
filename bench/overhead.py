#!/usr/bin/env python3
"""What tracing costs on the loads of loads.c and openings.py: time, trace size and memory.

Each round runs every mode once, in a shuffled order. A time is the median of the rounds' ratios to
the untraced run, with the quartiles after it.
"""

import argparse
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LOADS = ["large", "rows", "random", "files", "datasets", "process"]
PARTS = [*LOADS, "python", "share", "mpi", "memory"]
RANKS = 4
PAIR = ["untraced", "dayu"]
SHORT_LOAD_ROUNDS = 10  # times as many, for a load of milliseconds


@dataclass
class Result:
    seconds: float
    trace_bytes: int
    data_bytes: int
    peak_kib: int
    cpu_by_rank: dict[int, tuple[float, float]]  # all seconds, and those outside MPI; see mpi_clock.c


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--dayu", type=Path, default=HERE.parent / "build/prefix", help="DaYu's prefix")
    parser.add_argument("--hdf5", type=Path, default=Path(sys.prefix), help="a serial HDF5's prefix")
    parser.add_argument("--mpi", type=Path, help="the prefix of a parallel HDF5 and its MPI")
    parser.add_argument("--folder", default="/dev/shm", help="where the data and the traces go")
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument(
        "--peer",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VARIABLES"),
        help="another tracer, as in: --peer darshan 'LD_PRELOAD=libdarshan.so DARSHAN_ENABLE_NONMPI=1'",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if arguments.rounds < 2:
        parser.error("quartiles need two rounds or more")
    return arguments


def find_modes(arguments):
    plugin = (arguments.dayu / "lib/dayu/plugin").resolve()
    modes = {
        "untraced": {},
        "passthrough": {"HDF5_VOL_CONNECTOR": "pass_through under_vol=0;under_info={}"},
        "dayu": {"HDF5_VOL_CONNECTOR": "dayu", "HDF5_PLUGIN_PATH": str(plugin), "DAYU_DIR": "trace"},
    }
    for name, variables in arguments.peer:
        modes[name] = dict(word.split("=", 1) for word in shlex.split(variables))
    return modes


def build(prefix, program, *more, source="loads.c"):
    prefix = prefix.resolve()
    paths = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    subprocess.run(["cc", "-O2", HERE / source, "-o", program, *paths, *more, "-lhdf5"], check=True)
    return program


def size_of(paths):
    return sum(path.stat().st_size for path in paths)


def milliseconds(seconds):
    low, median, high = (1000 * each for each in statistics.quantiles(seconds, method="inclusive"))
    return f"{median:.2f} ms ({low:.2f} to {high:.2f})"


def print_share(title, tracer, added_seconds, whole_seconds, traced):
    whole = statistics.median(whole_seconds)
    print(
        f"{title:10}{tracer} adds {milliseconds(added_seconds)} to {1000 * whole:.0f} ms:",
        f"{statistics.median(added_seconds) / whole:.2%},",
        f"and a trace of {traced.trace_bytes / traced.data_bytes:.3%} of the data",
        flush=True,
    )


class Bench:
    def __init__(self, arguments):
        self.arguments = arguments
        self.modes = find_modes(arguments)
        self.shuffler = random.Random(0)

    def run(self, command, mode):
        clean = {key: value for key, value in os.environ.items() if not key.startswith(("DAYU_", "HDF5_"))}
        with tempfile.TemporaryDirectory(dir=self.arguments.folder) as folder:
            began = time.perf_counter()
            output = subprocess.check_output(command, cwd=folder, env=clean | self.modes[mode], text=True)
            seconds = time.perf_counter() - began
            trace_bytes = size_of(Path(folder).glob("trace/*"))
            if mode == "dayu" and not trace_bytes:
                sys.exit(f"nothing was traced: is DaYu installed in {self.arguments.dayu}?")
            lines = [line.split() for line in output.splitlines()]
            peak = max((int(words[0]) for words in lines if len(words) == 1), default=0)
            clocks = [map(int, words[1:]) for words in lines if words[0] == "cpu"]
            cpu = {rank: (whole / 1e9, outside / 1e9) for rank, whole, outside in clocks}
            return Result(seconds, trace_bytes, size_of(Path(folder).glob("*.h5")), peak, cpu)

    def rounds(self, program, load, modes, factor=1):
        command = [*program, load, str(self.arguments.scale)]
        return [
            {mode: self.run(command, mode) for mode in self.shuffler.sample(modes, len(modes))}
            for _ in range(self.arguments.rounds * factor)
        ]

    def print_times(self, title, program, load):
        rounds = self.rounds(program, load, list(self.modes), SHORT_LOAD_ROUNDS if load == "process" else 1)
        cells = [f"{statistics.median(each['untraced'].seconds for each in rounds) * 1000:.0f} ms"]
        for mode in list(self.modes)[1:]:
            ratios = [each[mode].seconds / each["untraced"].seconds for each in rounds]
            low, median, high = statistics.quantiles(ratios, method="inclusive")
            cells.append(f"{mode} {median:.2f} ({low:.2f}-{high:.2f})")
        trace = f"trace {rounds[0]['dayu'].trace_bytes / 1024:.0f} KiB"
        print(f"{title:10}{cells[0]:>8}", *cells[1:], trace, sep="  ", flush=True)

    def print_serial_share(self, program):
        """Noise hides DaYu on large transfers, so its time is taken from the same calls with little data."""
        light = self.rounds(program, "calls", PAIR, 3 * SHORT_LOAD_ROUNDS)
        added = [each["dayu"].seconds - each["untraced"].seconds for each in light]
        heavy = self.rounds(program, "large", PAIR)
        print_share("large", "dayu", added, [each["untraced"].seconds for each in heavy], heavy[0]["dayu"])

    def mixed_round(self, mpiexec, program, modes):
        """Gives each rank each mode once. Ranks of one job differ in mode, so they share the machine's drift.

        Returns each mode's processor time, and that outside MPI, as sums over the ranks.
        """
        order = self.shuffler.sample(modes, len(modes))
        clocks = {mode: [] for mode in modes}
        for turn in range(len(order)):
            by_rank = [order[(rank + turn) % len(order)] for rank in range(RANKS)]
            ranks = []
            for mode in by_rank:
                variables = [f"{name}={value}" for name, value in self.modes[mode].items()]
                ranks += [":", "-n", "1", "env", *variables, program, "large", str(self.arguments.scale)]
            result = self.run([mpiexec, *ranks[1:]], "untraced")
            for rank, mode in enumerate(by_rank):
                clocks[mode].append(result.cpu_by_rank[rank])
        return {mode: [sum(each) for each in zip(*clocks[mode], strict=True)] for mode in modes}

    def print_parallel_share(self, mpiexec, program):
        tracers = ["dayu", *(name for name, _ in self.arguments.peer)]
        rounds = [
            self.mixed_round(mpiexec, program, ["untraced", *tracers])
            for _ in range(3 * self.arguments.rounds)
        ]
        whole = [each["untraced"][0] for each in rounds]
        for name in tracers:
            added = [each[name][1] - each["untraced"][1] for each in rounds]
            traced = self.run([mpiexec, "-n", str(RANKS), program, "large", str(self.arguments.scale)], name)
            print_share("4 ranks", name, added, whole, traced)
        for name in tracers[1:]:
            saved = [each[name][1] - each["dayu"][1] for each in rounds]
            print(
                f"{'4 ranks':10}{name} adds {milliseconds(saved)} more than dayu, and more in",
                f"{sum(each > 0 for each in saved)} of {len(saved)} rounds",
            )

    def print_memory(self, program):
        for load in ("rows", "random", "files", "datasets"):
            command = [*program, load, str(10 * self.arguments.scale)]
            added = self.run(command, "dayu").peak_kib - self.run(command, "untraced").peak_kib
            print(f"{'memory':10}{load} at ten times the size: {added / 1024:+.1f} MiB", flush=True)


def main():
    arguments = parse_arguments()
    bench = Bench(arguments)
    with tempfile.TemporaryDirectory() as folder:
        serial = [build(arguments.hdf5, f"{folder}/serial")]
        for part in arguments.parts or PARTS:
            if part in LOADS:
                bench.print_times(part, serial, part)
            elif part == "python":
                bench.print_times(part, [sys.executable, HERE / "openings.py"], part)
            elif part == "share":
                bench.print_serial_share(serial)
            elif part == "memory":
                bench.print_memory(serial)
            elif arguments.mpi:
                program = build(arguments.mpi, f"{folder}/parallel", HERE / "mpi_clock.c", "-lmpi")
                mpiexec = arguments.mpi.resolve() / "bin/mpiexec"
                bench.print_times("4 ranks", [mpiexec, "-n", str(RANKS), program], "large")
                bench.print_parallel_share(mpiexec, program)
            else:
                print(f"{'4 ranks':10}not run: give --mpi PREFIX")


if __name__ == "__main__":
    main()
