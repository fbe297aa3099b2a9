"""dayu-analyze blocks."""

import csv
import json
import zlib

import h5py
import netCDF4
import numpy as np
import pytest
import xarray
import zarr

VALUES = np.random.default_rng(0).random((20, 30))


def rows(box, *arguments):
    lines = box.analyze("blocks", *arguments, "--format", "jsonl").stdout.splitlines()
    return [json.loads(line) for line in lines]


def slices(start, shape):
    return tuple(slice(first, first + length) for first, length in zip(start, shape, strict=True))


def assert_blocks_give_the_values(box, name):
    with h5py.File(box / name) as f:
        expected = {f"/{key}": f[key][...] for key in f}
    rebuilt = {key: np.zeros_like(values) for key, values in expected.items()}
    for block in rows(box, name):
        data = np.fromfile(block["file"], "u1", block["size"], offset=block["offset"]).tobytes()
        data = zlib.decompress(data) if block["filters"] == ["deflate"] else data
        stored = np.frombuffer(data, block["type"]).reshape(block["stored_shape"])
        part = stored[slices(block["stored_start"], block["shape"])]
        rebuilt[block["dataset"]][slices(block["start"], block["shape"])] = part
    for key, values in expected.items():
        np.testing.assert_array_equal(rebuilt[key], values, key)


@pytest.mark.parametrize("libver", ["earliest", "latest"])
def test_layouts_behind_a_user_block(box, libver):
    with h5py.File(box / "a.h5", "w", userblock_size=1024, libver=libver) as f:
        f["contiguous"], f["scalar"], f["swapped"] = VALUES, 3.5, VALUES.astype(">f4")
        f.create_dataset("unwritten", (5,), "f8")
        f.create_dataset("edges", data=VALUES, chunks=(7, 8))
        f.create_dataset("one", data=VALUES, chunks=VALUES.shape)
        f.create_dataset("wide", data=VALUES, chunks=(7, 8), maxshape=(20, None))
        cube = VALUES.reshape(4, 5, 30)
        f.create_dataset("middle", data=cube, chunks=(3, 2, 8), maxshape=(9, None, 50))
        f.create_dataset("bounded", data=cube, chunks=(3, 2, 8), maxshape=(9, 7, 50))
        f.create_dataset("open", data=VALUES, chunks=(7, 8), maxshape=(None, None))
        f.create_dataset("packed", data=VALUES, chunks=(7, 8), compression="gzip")
        f.create_dataset("sparse", (20, 30), "f8", chunks=(5, 5))[6] = 1
        f.create_dataset("outside", data=VALUES, external=[(box / "r0", 8, 2400), (box / "r1", 0, 2400)])
    assert_blocks_give_the_values(box, "a.h5")


def test_virtual_datasets(box):
    for number in range(3):
        with h5py.File(box / f"part{number}.h5", "w") as f:
            f["flat"] = VALUES + number
            f.create_dataset("x", data=VALUES + number, chunks=(7, 8), maxshape=(None, 30))
    flat, chunked = (h5py.VirtualSource("part1.h5", name, VALUES.shape) for name in ("flat", "x"))
    mappings = {
        "rows": ((25, 30), [(np.s_[:5], flat[3:8]), (np.s_[5:], chunked)]),
        "strided": ((20, 30), [(np.s_[::2, 3:13], chunked[5:15, ::3])]),
        "stacked": ((20, 2, 30), [(np.s_[:, 0], flat), (np.s_[:, 1], chunked)]),
        "row": ((30,), [(np.s_[:], chunked[9])]),
        "nested": ((9, 30), [(np.s_[:], h5py.VirtualSource(".", "rows", (25, 30))[2:11])]),
    }
    with h5py.File(box / "view.h5", "w") as f:
        for name, (shape, parts) in mappings.items():
            layout = h5py.VirtualLayout(shape, "f8")
            for target, source in parts:
                layout[target] = source
            f.create_virtual_dataset(name, layout)
        space = h5py.h5s.create_simple((0, 30), (h5py.h5s.UNLIMITED, 30))
        space.select_hyperslab((0, 0), (h5py.h5s.UNLIMITED, 1), (20, 1), (20, 30))
        creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        creation.set_virtual(space, b"part%b.h5", b"x", h5py.h5s.create_simple((20, 30)))
        h5py.h5d.create(f.id, b"numbered", h5py.h5t.NATIVE_DOUBLE, space, creation)
    assert_blocks_give_the_values(box, "view.h5")
    with h5py.File(box / "column.h5", "w") as f:
        layout = h5py.VirtualLayout((20,), "f8")
        layout[:] = chunked[:, 9]
        f.create_virtual_dataset("column", layout)
    assert rows(box, "column.h5", "--datasets")[0]["obstacles"] == ["irregular mapping"]
    (box / "part1.h5").unlink()
    assert {"missing source"} == set(rows(box, "view.h5", "--datasets")[0]["obstacles"])


def test_each_dataset_is_safe_or_says_why_not(box):
    with h5py.File(box / "a.h5", "w") as f:
        f['=safe, "quoted"'], f["byte order"], f["variable length"] = VALUES, VALUES.astype(">f8"), ["a"]
        f.create_dataset("filters", data=VALUES, shuffle=True)
        f.create_dataset("unallocated", (20, 30), "f8", chunks=(5, 5))[6] = 1
        f["references"] = [f.ref]
        creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        creation.set_layout(h5py.h5d.COMPACT)
        f.create_dataset("compact", data=VALUES, dcpl=creation)
    safe, *barred = csv.DictReader(box.analyze("blocks", "a.h5", "--datasets").stdout.splitlines())
    assert (safe["dataset"], safe["direct"], safe["shape"]) == ('/=safe, "quoted"', "true", "20,30")
    assert len(barred) == 6
    assert all((row["dataset"], row["direct"]) == ("/" + row["obstacles"], "false") for row in barred)
    assert "/compact has no blocks" in box.analyze("blocks", "a.h5").stderr


def test_what_is_no_hdf5_file_is_named(box):
    (box / "text.h5").write_text("no")
    for name in "text.h5", "absent.h5":
        assert name in box.analyze("blocks", name, status=2).stderr


def test_kerchunk_opens_in_xarray(box):
    with netCDF4.Dataset(box / "a.nc", "w") as f:
        f.title, f.levels, f.limit = "é", np.arange(3), np.nan
        for name, length in ("time", None), ("x", 30), ("bare", 2):
            f.createDimension(name, length)
        f.createVariable("time", "i4", ("time",))[:] = np.arange(20)
        f["time"].units = "days since 2000-01-01"
        f.createVariable("x", ">f4", ("x",), endian="big")[:] = np.arange(30)
        packed = f.createVariable("packed", "i2", ("time", "x"), zlib=True, fill_value=-9, chunksizes=(7, 8))
        packed.scale_factor = 0.01
        packed[:10] = np.ma.masked_less(VALUES[:10], 0.2)
        f.createVariable("summed", "f4", ("time", "x"), fletcher32=True, fill_value=np.nan)[:] = VALUES
        f.createVariable("names", str, ("bare",))[:] = np.array(["one", "twö"], object)
        f.createVariable("scalar", "f8")[...] = 2
        f.createGroup("inner").createVariable("y", "u1", ("bare",))[:] = [1, 2]
    assert not box.analyze("blocks", "a.nc", "--format", "kerchunk", "--output", "a.json").stderr
    with xarray.open_dataset(box / "a.nc") as expected:
        found = xarray.open_dataset(str(box / "a.json"), engine="kerchunk")
        xarray.testing.assert_identical(found.load(), expected.load())


def test_kerchunk_gives_the_fill_value_of_each_type_where_nothing_was_written(box):
    fills = {"u8": 2**64 - 2, ">u8": 2**63 + 1, "i8": 1 - 2**63, "f2": -np.inf, "S5": b"none", "?": True}
    with h5py.File(box / "a.h5", "w") as f:
        for number, (kind, fill) in enumerate(fills.items()):
            f.create_dataset(f"x{number}", 4, kind, chunks=(2,), fillvalue=fill)[:2] = np.zeros(2, kind)
    box.analyze("blocks", "a.h5", "--format", "kerchunk", "--output", "a.json")
    group = zarr.open_group("reference://", mode="r", storage_options={"fo": str(box / "a.json")})
    with h5py.File(box / "a.h5") as f:
        assert {name: group[name][:].tolist() for name in f} == {name: f[name][:].tolist() for name in f}
