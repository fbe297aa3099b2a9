#!/usr/bin/env python3
"""What following each action for parallel HDF5 gains, on the patterns of tests/matrix/patterns.c.

System calls and bytes are those on the data files, from one traced run. A time is the least of the
untraced rounds, from the end of MPI_Init to the end of the pattern.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/support"))
from mpi import mpiexec
from sandbox import Sandbox

PATTERNS = [
    *("columns", "read-columns", "interleaved", "small", "converted"),
    *("gathered", "lopsided", "merged", "same-data", "same-metadata"),
]


def measure(box, command, rounds):
    seconds = min(float(box.run(command).stdout) for _ in range(rounds))
    box.trace = box / f"trace{next(box.numbers)}"
    box.launched("solve", command)
    runs = box.query("SELECT count, count * size FROM physical_io WHERE file LIKE '%.h5'")
    calls, size = map(sum, zip(*runs, strict=True))
    return f"{calls:8} calls {size / 2**20:5.0f} MiB {seconds * 1000:6.0f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mpi", type=Path, help="the prefix of a parallel HDF5 and its MPI")
    parser.add_argument("patterns", nargs="*", default=PATTERNS)
    parser.add_argument("--ranks", type=int, default=4)
    parser.add_argument("--rows", type=int, default=65536, help="of 1 KiB each")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--folder", default=os.curdir, help="where the data goes")
    arguments = parser.parse_args()
    prefix = arguments.mpi.resolve()
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        box = Sandbox(folder)
        flags = [f"-DROWS={arguments.rows}", "-lmpi"]
        program = box.compile("tests/matrix/patterns.c", *flags, libraries=prefix)
        box.run(mpiexec(1, program, "input", prefix=prefix))
        for pattern in arguments.patterns:
            command = mpiexec(arguments.ranks, program, pattern, prefix=prefix)
            slow, cured = (measure(box, command + words, arguments.rounds) for words in ([], ["cured"]))
            print(f"{pattern:14}{slow}  ->{cured}", flush=True)


if __name__ == "__main__":
    main()
