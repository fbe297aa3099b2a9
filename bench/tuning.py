#!/usr/bin/env python3
"""How much faster `dayu-run --tune` makes slow reading, with the cost of tracing included.

Each round runs a load untraced, tuned, and untraced with the edit that cures it, each in a new
process. Times are those of the load's function; figures are medians over the rounds.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import netCDF4
import numpy as np

HERE = Path(__file__).resolve().parent
RNG = np.random.default_rng(0)
FILE = "data.h5"


def store(values, **layout):
    with h5py.File(FILE, "w") as file:
        file.create_dataset("x", data=values, **layout)


class Lookups:
    """The dataset is looked up for each image."""

    def make(self):
        store(RNG.integers(0, 16, (256, 128, 128), "u1"), chunks=(128, 128, 128), compression="gzip")

    def slow(self):
        with h5py.File(FILE, rdcc_nbytes=16 << 20) as file:
            return sum(int(file["x"][i].sum()) for i in range(0, 256, 2))

    def edited(self):
        with h5py.File(FILE, rdcc_nbytes=16 << 20) as file:
            images = file["x"]
            return sum(int(images[i].sum()) for i in range(0, 256, 2))


class Bands:
    """The file is opened for each band of a cube."""

    def make(self):
        store(RNG.integers(0, 1000, (320, 320, 60), "i2"), chunks=(80, 32, 30), compression="gzip")

    def slow(self):
        return sum(int(h5py.File(FILE)["x"][..., band].sum()) for band in range(60))

    def edited(self):
        cube = h5py.File(FILE, rdcc_nbytes=64 << 20)["x"]
        return sum(int(cube[..., band].sum()) for band in range(60))


class Planes:
    """Maps are read from a netCDF variable that is chunked for time series."""

    def make(self):
        with netCDF4.Dataset(FILE, "w") as file:
            for name, length in zip("tyx", (200, 360, 360), strict=True):
                file.createDimension(name, length)
            field = file.createVariable(
                "field", "f4", tuple("tyx"), "zlib", complevel=1, chunksizes=(200, 30, 30)
            )
            field[:] = RNG.integers(0, 4, field.shape, "u1")

    def slow(self, cache=None):
        with netCDF4.Dataset(FILE) as file:
            if cache:
                file["field"].set_var_chunk_cache(cache)
            return sum(int(file["field"][step].sum()) for step in range(0, 200, 5))

    def edited(self):
        return self.slow(cache=256 << 20)


class Loader:
    """A loader opens its file for each random sample. The chunks are h5py's choice."""

    layout = (("compression", "gzip"),)
    order = RNG.permutation(2000).tolist()[:200]

    def make(self):
        store(RNG.integers(0, 64, (2000, 64, 64, 3), "u1"), **dict(self.layout))

    def sample(self, i):
        with h5py.File(FILE) as file:
            return file["x"][i]

    def slow(self):
        return sum(int(self.sample(i).sum()) for i in self.order)

    def edited(self):
        images = h5py.File(FILE, rdcc_nbytes=64 << 20)["x"]
        return sum(int(images[i].sum()) for i in self.order)


class FittedLoader(Loader):
    """The same with small chunks of eight samples, where most of the time is h5py's own."""

    layout = (("chunks", (8, 64, 64, 3)), ("compression", "gzip"))
    order = RNG.permutation(2000).tolist()


class PlainLoader(FittedLoader):
    """The same on contiguous data, where only the opening can be saved."""

    layout = ()


class Conversion:
    """Big-endian integers are read as floats."""

    def make(self):
        store(RNG.integers(0, 4000, (8, 1024, 1024)).astype(">u2"))

    def slow(self):
        frames = h5py.File(FILE)["x"].astype("f4")
        return sum(frames[i].sum(dtype="f8") for i in range(8))

    def edited(self):
        frames = h5py.File(FILE)["x"]
        return sum(frames[i].astype("f4").sum(dtype="f8") for i in range(8))


LOADS = {
    load.__name__.lower(): load
    for load in (Lookups, Bands, Planes, Loader, FittedLoader, PlainLoader, Conversion)
}


def call(name, method, folder, launcher=()):
    """Returns the seconds and the result."""
    command = [*launcher, sys.executable, __file__, name, "--call", method]
    seconds, result = subprocess.check_output(command, cwd=folder, text=True).split()
    return float(seconds), result


def measure(name, arguments):
    tune = [arguments.dayu.resolve() / "bin/dayu-run", "--tune"]
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        call(name, "make", folder)
        rounds = [
            (call(name, "slow", folder), call(name, "slow", folder, tune), call(name, "edited", folder))
            for _ in range(arguments.rounds)
        ]
    if len({result for runs in rounds for _, result in runs}) > 1:
        sys.exit(f"{name}: the results differ")
    untraced, tuned, edited = (statistics.median(runs[mode][0] for runs in rounds) for mode in range(3))
    gain = statistics.median(runs[0][0] / runs[1][0] for runs in rounds)
    print(f"{name:12} untraced {untraced:6.3f} s  tuned {tuned:6.3f} s  {gain:5.1f}x  edited {edited:6.3f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loads", nargs="*", metavar="LOAD", help=f"of {', '.join(LOADS)}; all by default")
    parser.add_argument("--dayu", type=Path, default=HERE.parent / "build/prefix", help="DaYu's prefix")
    parser.add_argument("--folder", default="/dev/shm", help="where the data and the traces go")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--call", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.loads) - set(LOADS):
        parser.error(f"no such load: {', '.join(sorted(unknown))}")
    for name in arguments.loads or LOADS:
        if arguments.call:
            began = time.perf_counter()
            result = getattr(LOADS[name](), arguments.call)()
            print(time.perf_counter() - began, result)
        else:
            measure(name, arguments)


if __name__ == "__main__":
    main()
