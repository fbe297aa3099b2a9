#!/usr/bin/env python3
"""Long runs and large machines: the trace's size and files, and what its report takes.

spool      5 million scattered H5Dread: at its peak 60 bytes a call, and 0.2 s at exit, at most
scattered  50 million scattered pread: a report within 1 GiB, in less time than the traced run
starved    a report with too little memory: status 2, the cause, and no file left
processes  10,000 short processes under one dayu-run: a few files, and under 4 KiB a process
node       a node's 128 ranks under dayu-run, with Slurm's variables: one file
ranks      made-up traces of 100,000 ranks with ten datasets each, a file a node: a report within 2 GiB

Exits with 1 if a target is missed.
"""

import argparse
import contextlib
import json
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import made_up_traces as shapes
from analyzer_scaling import measure
from overhead import HERE, build

PARTS = ["spool", "scattered", "starved", "processes", "node", "ranks"]
VALUES = 1 << 22
MIB = 1 << 20


def disk_use(folder: Path) -> int:
    """Files may come and go meanwhile."""
    total = 0
    for path in folder.glob("*"):
        with contextlib.suppress(FileNotFoundError):
            total += path.stat().st_blocks * 512
    return total


class Bench:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.scale: float = arguments.scale
        self.cpu: bool = arguments.cpu
        self.bin: Path = arguments.dayu.resolve() / "bin"
        self.folder, self.missed = folder, False
        self.program: Path = build(arguments.hdf5, folder / "scattered", source="scattered.c")
        self.measure([str(self.program), "make", str(VALUES)])

    def measure(self, command: list[str]) -> tuple[float, float]:
        seconds, peak = measure(command, self.cpu, cwd=self.folder)
        return seconds, peak

    def show(self, title: str, text: str, met: bool) -> None:
        self.missed |= not met
        print(f"{title:12}{text}{'' if met else '  MISSED'}", flush=True)

    @contextlib.contextmanager
    def trace(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.folder) as name:
            yield Path(name)

    def launch(self, trace: Path, *command: object) -> list[str]:
        return [str(word) for word in (self.bin / "dayu-run", "--dir", trace, "--", *command)]

    def report(self, trace: Path, *flags: object) -> list[str]:
        return [str(word) for word in (self.bin / "dayu-analyze", "report", trace, *flags)]

    def watch(self, trace: Path, *command: object) -> tuple[int, str, float]:
        """The folder's peak size, what the command printed, and the clock at its end."""
        peak = 0
        with subprocess.Popen(self.launch(trace, *command), cwd=self.folder, stdout=subprocess.PIPE) as run:
            while True:
                try:
                    output, _ = run.communicate(timeout=0.02)
                    break
                except subprocess.TimeoutExpired:
                    peak = max(peak, disk_use(trace))
        ended = time.monotonic()
        if run.returncode:
            sys.exit(f"{command[0]} failed with status {run.returncode}")
        return max(peak, disk_use(trace)), output.decode(), ended

    def spool(self) -> None:
        for calls in (int(500_000 * self.scale), int(5_000_000 * self.scale)):
            with self.trace() as trace:
                peak, last_call, ended = self.watch(trace, self.program, "hdf5", calls)
                final, at_exit = disk_use(trace), ended - float(last_call)
            text = f"{calls:,} calls: {peak / calls:.1f} bytes a call at the peak ({peak / MIB:.1f} MiB), "
            text += f"{final / calls:.1f} at the end ({final / MIB:.1f} MiB), {at_exit:.3f} s at exit"
            self.show("spool", text, at_exit < 0.2 and (peak <= 60 * calls or calls < 5_000_000))

    def scattered(self) -> None:
        result, earlier = self.folder / "report.json", math.inf
        for calls in (int(5_000_000 * self.scale), int(50_000_000 * self.scale)):
            with self.trace() as trace:
                run, _ = self.measure(self.launch(trace, self.program, "plain", calls))
                seconds, peak = self.measure(self.report(trace, "--output", result))
                size = disk_use(trace)
            reads = sum(access["reads"] for access in json.loads(result.read_text())["accesses"])
            text = f"{reads:,} calls in {size / MIB:.0f} MiB: run {run:.1f} s, "
            text += f"report {seconds:.1f} s and {peak:.0f} MiB"
            self.show("scattered", text, reads == calls and seconds < min(run, 12 * earlier) and peak <= 1024)
            earlier = seconds

    def starved(self) -> None:
        with self.trace() as trace, self.trace() as outputs:
            self.measure(self.launch(trace, self.program, "plain", 3_000_000))
            done = subprocess.run(
                self.report(trace, "--detail", "1GiB", "--output", outputs / "report.json"),
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (256 * MIB, 256 * MIB)),
                capture_output=True,
                text=True,
                check=False,
            )
            left = len(list(outputs.iterdir()))
        text = f"status {done.returncode}, {left} files left, {done.stderr.strip()!r}"
        self.show("starved", text, done.returncode == 2 and not left and "out of memory" in done.stderr)

    def processes(self) -> None:
        count = int(10_000 * self.scale)
        loop = f"for i in $(seq {count}); do head -c 64 values.bin; done >/dev/null"
        with self.trace() as trace:
            peak, _, _ = self.watch(trace, "bash", "-c", loop)
            files, size = len(list(trace.iterdir())), disk_use(trace)
            seconds, memory = self.measure(self.report(trace))
        text = f"{count:,}: {files} files, {size / count:.0f} bytes a process ({size / MIB:.1f} MiB, "
        text += f"{peak / MIB:.1f} at the peak); report {seconds:.1f} s and {memory:.0f} MiB"
        self.show("processes", text, files <= 10 and size < 4096 * count)

    def node(self) -> None:
        step = {"SLURM_JOB_ID": str(os.getpid()), "SLURM_STEP_ID": "0"}
        step["SLURM_STEP_NUM_TASKS"] = str(shapes.RANKS_IN_NODE)
        with self.trace() as trace:
            command = self.launch(trace, self.program, "hdf5", 100)
            environments = (os.environ | step | {"SLURM_PROCID": str(n)} for n in range(shapes.RANKS_IN_NODE))
            ranks = [
                subprocess.Popen(command, cwd=self.folder, env=environment, stdout=subprocess.DEVNULL)
                for environment in environments
            ]
            failures = sum(rank.wait() != 0 for rank in ranks)
            files, size = len(list(trace.iterdir())), disk_use(trace)
        self.show(
            "node", f"{len(ranks)} ranks: {files} file, {size / MIB:.1f} MiB", files == 1 and not failures
        )

    def ranks(self) -> None:
        count = int(100_000 * self.scale)
        for shape in ("shared_file_ranks", "own_file_ranks"):
            with self.trace() as trace:
                subprocess.run([sys.executable, shapes.__file__, shape, str(count), trace], check=True)
                seconds, peak = self.measure(self.report(trace))
                files, size = len(list(trace.iterdir())), disk_use(trace)
            text = f"{count:,} {shape} in {files} files, {size / MIB:.0f} MiB: "
            self.show("ranks", text + f"report {seconds:.1f} s and {peak:.0f} MiB", peak <= 2048)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--dayu", type=Path, default=HERE.parent / "build/prefix", help="DaYu's prefix")
    parser.add_argument("--hdf5", type=Path, default=Path(sys.prefix), help="a serial HDF5's prefix")
    parser.add_argument("--folder", help="where the data and the traces go; the temporary folder by default")
    parser.add_argument("--cpu", action="store_true", help="take processor time, as on a busy machine")
    parser.add_argument("--scale", type=float, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        bench = Bench(arguments, Path(folder).resolve())
        for part in arguments.parts or PARTS:
            getattr(bench, part)()
    sys.exit(bench.missed)


if __name__ == "__main__":
    main()
