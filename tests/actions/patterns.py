"""Slow ways to use HDF5, netCDF and Zarr that people have reported in public, each beside its cure.

usage: patterns.py NAME make|slow|cured; it prints the seconds that this took. The line that the report
should point at ends with `# here`. test_patterns.py and bench/gains.py run them."""

import importlib
import sys
import time

import h5py
import numpy as np

PATTERNS = {}
rng = np.random.default_rng(0)
netCDF4 = pd = xr = zarr = None
MODULES = {"netCDF4": "netCDF4", "pd": "pandas", "xr": "xarray", "zarr": "zarr"}


def pattern(*kinds, given=None):
    """The kinds of action that cure it, and what makes its input."""

    def register(function):
        PATTERNS[function.__name__] = function, kinds, given
        return function

    return register


def stored(shape, dtype="f4", **options):
    def make():
        with h5py.File("in.h5", "w") as f:
            f.create_dataset("x", data=rng.integers(0, 50, shape).astype(dtype), **options)

    return make


def define(f, **lengths):
    for name, length in lengths.items():
        f.createDimension(name, length)
    return tuple(lengths)


def maps():
    with netCDF4.Dataset("in.nc", "w") as f:
        axes = define(f, t=100, y=200, z=200)
        x = f.createVariable("x", "f4", axes, zlib=True, complevel=1, chunksizes=(1, 200, 200))
        x[:] = rng.integers(0, 50, x.shape)


@pattern("keep-open", given=stored((1500, 32, 32)))
def file_opened_for_each_sample(cured):
    def sample(i):
        with h5py.File("in.h5") as f:  # here
            return f["x"][i]

    return list(map(h5py.File("in.h5")["x"].__getitem__ if cured else sample, range(1500)))


@pattern("keep-open")
def file_opened_for_each_append(cured):
    with h5py.File("out.h5", "w") as f:
        x = f.create_dataset("x", (600, 4096), "f4", chunks=(1, 4096))
        for i in range(600 * cured):
            x[i] = i
    for i in range(600 * (not cured)):
        with h5py.File("out.h5", "a") as f:  # here
            f["x"][i] = i


@pattern("read-once", given=maps)
def grid_loaded_for_each_item(cured):
    def load():
        with xr.open_dataset("in.nc") as ds:  # here
            return ds["x"][0].values

    return [load() for _ in range(1 if cured else 80)]


@pattern("enlarge-cache", given=stored((400, 64, 64), chunks=(20, 64, 64), compression=1))
def shuffled_samples(cured):
    x = h5py.File("in.h5", rdcc_nbytes=2**24 if cured else 2**20)["x"]  # here
    return [x[i] for i in rng.permutation(400)]


@pattern("batch-calls", "read-once", "enlarge-cache", given=stored((1500, 1500)))
def columns_one_by_one(cured):
    x = h5py.File("in.h5")["x"]
    x = x[:] if cured else x
    return [x[:, j].sum() for j in range(200)]  # here


@pattern("batch-calls", given=stored(100_000))
def iterating_over_a_dataset(cured):
    x = h5py.File("in.h5")["x"]
    return sum(x[:] if cured else x)  # here


@pattern("batch-calls")
def resized_for_each_row(cured):
    rows = rng.random((4000, 8))
    with h5py.File("out.h5", "w") as f:
        x = f.create_dataset("x", (0, 8), "f8", maxshape=(None, 8), chunks=(1024, 8))
        for block in np.split(rows, 4 if cured else len(rows)):
            x.resize(len(x) + len(block), 0)
            x[-len(block) :] = block  # here


@pattern("rechunk")
def frames_into_guessed_chunks(cured):
    frame = rng.integers(0, 50, (256, 256), "u2")
    with h5py.File("out.h5", "w", rdcc_nbytes=2**20) as f:
        chunks = (1, 256, 256) if cured else (25, 32, 32)
        x = f.create_dataset("x", (50, 256, 256), "u2", chunks=chunks, compression="lzf")  # here
        for i in range(50):
            x[i] = frame


@pattern("read-whole", given=stored((200_000, 8)))
def rows_by_a_mask(cured):
    x, wanted = h5py.File("in.h5")["x"], rng.random(200_000) < 0.2
    return (x[:] if cured else x)[wanted]  # here


@pattern("consolidate")
def a_dataset_for_each_item(cured):
    items = rng.random((3000, 6))
    with h5py.File("out.h5", "w") as f:
        for name, item in [("all", items)] if cured else enumerate(items):
            f[f"item{name}"] = item  # here


@pattern("batch-calls")
def flushed_after_each_write(cured):
    rows = rng.random((400, 2000))
    with h5py.File("out.h5", "w") as f:
        x = f.create_dataset("x", rows.shape, "f8", chunks=(20, 2000), compression="lzf")
        for i, row in enumerate(rows):
            x[i] = row
            cured or f.flush()  # here


@pattern("change-filter")
def deflate_at_level_nine(cured):
    with netCDF4.Dataset("out.nc", "w") as f:
        x = f.createVariable("x", "f4", define(f, t=300_000), zlib=True, complevel=1 if cured else 9)
        x[:] = rng.integers(0, 50, 300_000)  # here


@pattern("native-type", given=stored(3_000_000, ">i2"))
def converted_while_reading(cured):
    x = h5py.File("in.h5")["x"]
    return x[:].astype("f8") if cured else x.astype("f8")[:]  # here


@pattern("rechunk")
def an_unlimited_axis_with_default_chunks(cured):
    with netCDF4.Dataset("out.nc", "w") as f:
        axes = define(f, t=None, z=10)
        x = f.createVariable("x", "f4", axes, chunksizes=(2048, 10) if cured else None)
        x[:] = rng.random((40_000, 10))  # here


@pattern("batch-calls")
def records_one_by_one(cured):
    with netCDF4.Dataset("out.nc", "w") as f:
        x = f.createVariable("x", "f8", define(f, t=None))
        for i in [np.s_[:3000]] if cured else range(3000):
            x[i] = 1.5  # here


@pattern("batch-calls", "read-whole", "read-once", given=maps)
def stations_one_by_one(cured):
    x = xr.open_dataset("in.nc")["x"][:10]
    x = x.load() if cured else x
    return [x[:, y, z].values for y, z in rng.integers(0, 200, (1500, 2))]  # here


@pattern("batch-calls")
def header_grown_for_each_variable(cured):
    with netCDF4.Dataset("out.nc", "w", format="NETCDF3_64BIT_OFFSET") as f:  # here
        axes = define(f, t=25_000)
        if cured:
            f.room = " " * 65536
        for i in range(40):
            x = f.createVariable(f"x{i}", "f8", axes)
            if cured and i == 0:
                del f.room
            x.units = "K"
            x[:] = i


@pattern("skip-index")
def table_indexed_at_each_append(cured):
    frame = pd.DataFrame(rng.random((2000, 4)), columns=list("abcd"))
    with pd.HDFStore("out.h5", "w") as store:
        for _ in range(20):
            store.append("x", frame, data_columns=True, index=not cured)  # here


@pattern("rechunk")
def tiny_zarr_chunks(cured):
    chunks = (400, 400) if cured else (16, 16)
    z = zarr.create_array("out.zarr", shape=(400, 400), chunks=chunks, dtype="f4", overwrite=True)  # here
    z[:] = rng.random((400, 400))


@pattern("batch-calls")
def zarr_rows_into_one_chunk(cured):
    values = rng.integers(0, 50, (120, 2000), "i4")
    z = zarr.create_array("out.zarr", shape=values.shape, chunks=values.shape, dtype="i4", overwrite=True)
    for i in [...] if cured else range(120):
        z[i] = values[i]  # here


@pattern("batch-calls")
def zarr_attributes_one_by_one(cured):
    group = zarr.create_group("out.zarr", overwrite=True)
    labels = {f"label{i}": i for i in range(300)}
    for some in [labels] if cured else ({name: i} for name, i in labels.items()):
        group.update_attributes(some)  # here


def small_store():
    zarr.create_array("in.zarr", data=rng.random((600, 64)), chunks=(1, 64), overwrite=True)


@pattern("keep-open", given=small_store)
def zarr_opened_for_each_row(cured):
    z = zarr.open_array("in.zarr", mode="r")
    return [(z if cured else zarr.open_array("in.zarr", mode="r"))[i] for i in range(600)]  # here


def records():
    with h5py.File("in.h5", "w") as f:
        table = rng.integers(0, 50, (60_000, 16)).astype("f4").view([(f"c{i}", "f4") for i in range(16)])
        f.create_dataset("x", data=table[:, 0], chunks=(4096,), compression=1)


@pattern("read-once", "read-whole", "enlarge-cache", given=records)
def fields_one_by_one(cured):
    x = h5py.File("in.h5", rdcc_nbytes=2**20)["x"]  # here
    x = x[:] if cured else x
    return [x[name].sum() for name in x.dtype.names]  # here


def run(name, mode):
    function, _, given = PATTERNS[name]
    job = given if mode == "make" else function
    if not job:
        return 0
    codes = [job.__code__, *(inner for inner in job.__code__.co_consts if hasattr(inner, "co_names"))]
    for alias in MODULES.keys() & {word for code in codes for word in code.co_names}:
        globals()[alias] = importlib.import_module(MODULES[alias])
    began = time.perf_counter()
    job() if mode == "make" else job(mode == "cured")
    return time.perf_counter() - began


if __name__ == "__main__":
    print(run(*sys.argv[1:]) if sys.argv[1:] else " ".join(PATTERNS))
