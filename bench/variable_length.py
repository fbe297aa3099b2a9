#!/usr/bin/env python
"""Times the layouts that variable-length data can have, untraced: the grounds for the rule's advice."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

LOADS = {"20,000 of 60 B": (20_000, 60), "3,000 of 10 kB": (3000, 10_000), "100 of 300 kB": (100, 300_000)}
LAYOUTS = {"contiguous": None, "chunks of 1": (1,), "chunks of 64": (64,), "flat": "flat"}


def write(path, rows, layout):
    with h5py.File(path, "w") as file:
        if layout == "flat":
            file["values"] = np.concatenate(list(rows))
            file["offsets"] = np.cumsum([0, *map(len, rows)])
        else:
            file.create_dataset("values", data=rows, dtype=h5py.vlen_dtype("u1"), chunks=layout)


def read(path, layout):
    with h5py.File(path) as file:
        values = file["values"][...]
        return np.split(values, file["offsets"][...][1:-1]) if layout == "flat" else values


def time_round_trip(path, rows, layout):
    began = time.perf_counter()
    write(path, rows, layout)
    read(path, layout)
    seconds = time.perf_counter() - began
    path.unlink()
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--scratch", help="a folder on the file system to measure")
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)

    print(f"HDF5 {h5py.version.hdf5_version}: writing and reading back, medians of {arguments.rounds} rounds")
    print(f"{'elements':<16}", *(f"{name:>14}" for name in LAYOUTS))
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as folder:
        for load, (count, size) in LOADS.items():
            rows = np.empty(count, object)
            rows[:] = [
                rng.integers(0, 256, length, "u1") for length in rng.integers(size // 2, size * 3 // 2, count)
            ]
            rounds = [
                [time_round_trip(Path(folder) / "data.h5", rows, layout) for layout in LAYOUTS.values()]
                for _ in range(arguments.rounds)
            ]
            medians = map(statistics.median, zip(*rounds, strict=True))
            print(f"{load:<16}", *(f"{seconds * 1000:>11.1f} ms" for seconds in medians))


if __name__ == "__main__":
    main()
