"""Four ways to save a Dask array. Each takes the array and a name without an extension."""

import fcntl
from pathlib import Path

import dask
import dask.array as da
import h5py


def gather(field, name):
    """Every block travels to this process, which writes them all."""
    with h5py.File(f"{name}.h5", "w") as file:
        file["v"] = field.compute()


class LockedVariable:
    """What xarray does on Dask's own scheduler, for Ray, where it knows of no lock between workers."""

    def __init__(self, path):
        self.path = path

    def __setitem__(self, place, block):
        import netCDF4

        with open(self.path.with_name("netcdf.lock"), "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            with netCDF4.Dataset(self.path, "a") as file:
                file["v"][place] = block


def netcdf(field, name):
    """The workers write their own blocks, but to one file, so a lock makes them take turns."""
    import xarray as xr

    path = Path(f"{name}.nc").resolve()
    dataset = xr.Dataset({"v": (("y", "x"), field)})
    if dask.config.get("scheduler") == "dask.distributed":
        dataset.to_netcdf(path, engine="netcdf4")
    else:
        dataset.to_netcdf(path, engine="netcdf4", compute=False)
        da.store(field, LockedVariable(path), lock=False)


def zarr(field, name):
    """A file for each block, with no lock."""
    da.to_zarr(field, f"{name}.zarr", component="v")


def save_block(block, path):
    with h5py.File(path, "w") as file:
        file["v"] = block


def virtual(field, name):
    """An HDF5 file for each block, and a virtual dataset that shows them as one array."""
    Path(name).mkdir()
    layout = h5py.VirtualLayout(field.shape, field.dtype)
    saves = []
    for number, (block, place) in enumerate(
        zip(field.to_delayed().flat, da.core.slices_from_chunks(field.chunks), strict=True)
    ):
        path = f"{name}/block{number}.h5"
        saves.append(dask.delayed(save_block)(block, str(Path(path).resolve())))
        layout[place] = h5py.VirtualSource(path, "v", field.chunksize)
    dask.compute(saves)
    with h5py.File(f"{name}.h5", "w") as file:
        file.create_virtual_dataset("v", layout)


METHODS = {method.__name__: method for method in (gather, netcdf, zarr, virtual)}
