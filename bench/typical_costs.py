#!/usr/bin/env python
"""Measures, untraced and in CPU time, the figures of analyzer/facts/typical.c."""

import os
import tempfile
import time
from collections.abc import Callable

import h5py
import netCDF4
import numpy as np
import xarray as xr
import zarr

RNG = np.random.default_rng(0)
ROWS, VALUES = 300, 600_000


def show(name: str, job: Callable[[], object], units: int = 1, rounds: int = 50) -> None:
    """Prints the least time of `job`, for each of its units."""
    best = float("inf")
    for _ in range(rounds):
        began = time.process_time()
        job()
        best = min(best, time.process_time() - began)
    print(f"{name:44}{best / units * 1e9:14,.1f} ns")


def libraries() -> None:
    table = RNG.random((ROWS, 20))
    for count in 1, 11:
        xr.Dataset({f"v{number}": (("y", "x"), table) for number in range(count)}).to_netcdf(f"{count}.nc")
    openers = {"h5py": h5py.File, "netCDF4": netCDF4.Dataset, "xarray": xr.open_dataset}
    for name, opener in openers.items():
        for count in 1, 11:
            show(f"{name}: open a file of {count} variables", lambda o=opener, c=count: o(f"{c}.nc").close())
        with opener("1.nc") as file:
            show(f"{name}: read a row", lambda x=file["v0"]: [np.asarray(x[i]) for i in range(ROWS)], ROWS, 3)
    with h5py.File("w.h5", "w") as file:
        x, wanted = file.create_dataset("x", data=np.ones(VALUES)), np.unique(RNG.integers(0, VALUES, 20_000))
        show("h5py: look up a dataset", lambda: file["x"])
        show("h5py: write a value", lambda: x.__setitem__(0, 1))
        show("h5py: read by a list, for each index", lambda: x[wanted], len(wanted), 3)
    array = zarr.create_array("rows.zarr", data=table, chunks=(1, 20))
    show("zarr: open", lambda: zarr.open_array("rows.zarr"))
    show("zarr: read a chunk", lambda: array[0])
    show("zarr: write a chunk", lambda: array.__setitem__(0, 1))


def filters() -> None:
    data = {"counts": RNG.poisson(1.5, VALUES).astype("f4"), "readings": RNG.integers(0, 900, VALUES, "i2")}
    for kind, values in data.items():
        for packing in 1, 4, "lzf":

            def write(values: np.ndarray = values, packing: object = packing) -> None:
                with h5py.File("packed.h5", "w") as file:
                    file.create_dataset("x", data=values, compression=packing)

            name = packing if packing == "lzf" else f"deflate {packing}"
            show(f"{name}: pack {kind}, for each byte", write, values.nbytes, 3)
            with h5py.File("packed.h5") as file:
                show(f"{name}: unpack {kind}", lambda: file["x"][...], values.nbytes, 3)
        array = zarr.create_array(f"{kind}.zarr", data=values, chunks=values.shape)
        show(f"zstd: pack {kind}", lambda a=array, v=values: a.__setitem__(..., v), values.nbytes, 3)
        show(f"zstd: unpack {kind}", lambda a=array: a[...], values.nbytes, 3)


def conversions() -> None:
    with h5py.File("types.h5", "w") as file:
        for stored, held in (">u2", "f4"), (">f4", "f4"), ("i2", "f4"), ("f2", "f4"):
            x = file.create_dataset(stored, data=np.ones(VALUES, stored)).astype(held)
            show(f"convert {stored} to {held}, for each value", lambda x=x: x[...], VALUES, 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        libraries()
        filters()
        conversions()
