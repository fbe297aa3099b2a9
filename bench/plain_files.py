#!/usr/bin/env python3
"""What the plain-file tracer costs: the wall time under dayu-run over that without it.

The whole process is timed, with the fold into SQLite, less the median time of one that only
imports. Each ratio is the median of interleaved rounds, with the quartiles after it.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

IMPORTS = "import numpy as np, os, sys, zarr; scale = float(sys.argv[1])\n"
LOADS = {
    "zarr write": """
values = np.random.default_rng(0).random((400, int(5000 * scale)), "f4")
zarr.create_array("x.zarr", shape=values.shape, chunks=(400, 1), dtype="f4")[:] = values
""",
    "4 threads, pread of 64 KiB": """
from concurrent.futures import ThreadPoolExecutor
np.ones(1 << 20).tofile("x")
file = os.open("x", os.O_RDONLY)
def read(first):
    for i in range(int(20000 * scale)):
        os.pread(file, 1 << 16, (first + i) % 128 << 16)
with ThreadPoolExecutor(4) as pool:
    list(pool.map(read, range(4)))
""",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dayu", type=Path, default=Path(__file__).resolve().parents[1] / "build/prefix")
    parser.add_argument("--folder", default="/dev/shm", help="where the data and the traces go")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--scale", type=float, default=1)
    arguments = parser.parse_args()
    if arguments.rounds < 2:
        parser.error("quartiles need two rounds or more")

    def run(code, traced):
        launcher = [arguments.dayu.resolve() / "bin/dayu-run", "--dir", "trace", "--"] if traced else []
        with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
            began = time.perf_counter()
            command = [*launcher, sys.executable, "-c", IMPORTS + code, str(arguments.scale)]
            subprocess.run(command, cwd=folder, check=True)
            return time.perf_counter() - began

    start = statistics.median(run("", False) for _ in range(arguments.rounds))
    for title, code in LOADS.items():
        rounds = [
            {traced: run(code, traced) - start for traced in (number % 2 == 0, number % 2 == 1)}
            for number in range(arguments.rounds)
        ]
        ratios = [each[True] / each[False] for each in rounds]
        low, median, high = statistics.quantiles(ratios, method="inclusive")
        untraced = statistics.median(each[False] for each in rounds)
        print(
            f"{title:28}{untraced * 1000:6.0f} ms  dayu-run {median:.2f} ({low:.2f}-{high:.2f})", flush=True
        )


if __name__ == "__main__":
    main()
