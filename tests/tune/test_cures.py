"""Each cure saves what it should, within the memory that it is given."""

import h5py
import numpy as np
import pytest
from tuning import cures, fetched, same_output, tuned

SHAPE = (32, 96, 96)
SMALL_CACHE = "h5py.File('d.h5', rdcc_nbytes=20_000)"


def make(box, **layout):
    with h5py.File(box / "d.h5", "w") as file:
        values = np.random.default_rng(0).integers(0, 9, SHAPE, "i2")
        return file.create_dataset("x", data=values, **layout).id.get_storage_size()


@pytest.mark.parametrize(
    "plane",
    [
        f"(x := x or {SMALL_CACHE}['x'])[i]",
        "(x := x or h5py.File('d.h5', rdcc_nslots=7)['x'])[i]",
        "(x := x or h5py.File('d.h5'))['x'][i]",
        "h5py.File('d.h5')['x'][i]",
        "h5py.File('d.h5')['/']['x'][i]",
    ],
    ids=["small-cache", "few-slots", "dropped-dataset", "dropped-file", "through-a-group"],
)
@pytest.mark.parametrize("chunks", [(32, 16, 16), (32, 1, 1)], ids=["36-chunks", "9216-chunks"])
def test_chunks_are_fetched_three_times_at_most(box, plane, chunks):
    stored = make(box, chunks=chunks, compression="gzip")
    shown = tuned(box, f"x = None\nfor i in range(8): print({plane}.sum())").stdout
    with h5py.File(box / "d.h5") as file:
        assert shown.split() == [str(total) for total in file["x"][:8].sum((1, 2))]
    assert stored <= fetched(box) <= 3 * stored


def test_planes_of_a_netcdf_variable(box):
    pytest.importorskip("netCDF4")
    stored = make(box, chunks=(32, 8, 8), compression="gzip")
    code = """
        import netCDF4
        netCDF4.set_chunk_cache(50_000)
        for rows in range(32), range(32):
            with netCDF4.Dataset("d.h5") as file:
                print([int(file["x"][i].sum()) for i in rows], file["x"].get_var_chunk_cache())
        """
    same_output(box, code)
    assert fetched(box) <= 3 * stored


def test_a_column_of_a_large_plain_chunk(box):
    stored = make(box, chunks=SHAPE)
    same_output(box, f"x = {SMALL_CACHE}['x']\nprint([x[..., i].sum() for i in range(20)])")
    assert sum(count for (count,) in box.query("SELECT sum(count) FROM request")) < 3 * 32 * 96
    assert fetched(box) < 2 * stored


@pytest.mark.parametrize(
    "layout, loop",
    [
        ({"chunks": (1, 96, 96), "compression": "gzip"}, "for i in range(32): x[i]"),
        ({"chunks": (1, 96, 96)}, "for i in range(3): x[:]"),
        ({"chunks": (8, 96, 96)}, "for i in range(96): x[i % 32, 5]"),
        ({}, "for i in range(3): x[:, 5]"),
    ],
    ids=["read-once", "plain-and-whole", "plain-rows", "contiguous"],
)
def test_no_cache_where_none_pays(box, layout, loop):
    make(box, **layout)
    tuned(box, f"x = {SMALL_CACHE}['x']\n{loop}")
    assert cures(box) == {"on": 1}


def test_a_larger_cache_of_the_program_is_kept(box):
    stored = make(box, chunks=(32, 16, 16), compression="gzip")
    code = "x = h5py.File('d.h5', rdcc_nbytes=1 << 30)['x']\nfor i in range(32): x[i]"
    tuned(box, code, flags=["--tune-memory", "1MiB"])
    assert fetched(box) == stored and cures(box) == {"on": 1}


def test_memory_stays_within_the_limit(box):
    noise = np.random.default_rng(0).integers(0, 3, (4, 1 << 17)).astype("f8")
    with h5py.File(box / "d.h5", "w") as file:
        file.create_dataset("0", data=noise, chunks=(4, 1100), compression="gzip", compression_opts=1)
        for number in range(1, 16):
            file.copy("0", str(number))
    code = """
        with h5py.File("d.h5", rdcc_nbytes=0) as file:
            for row in range(4):
                for name in file: file[name][row]
        print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) << 10)
        """
    plain = int(box.launched("plain", code).stdout)
    grown = int(tuned(box, code, flags=["--tune-memory", "32MiB"]).stdout) - plain
    assert 12 << 20 < grown < 32 << 20
    assert cures(box)["short"] and cures(box)["cache"] < 16


def test_the_trace_shows_each_opening(box):
    make(box, chunks=(32, 16, 16), compression="gzip")
    tuned(box, "for i in range(6):\n    with h5py.File('d.h5') as file: file['x'][i]")
    sql = "SELECT opened, closed, close_size, (SELECT count(*) FROM dataset WHERE file = f.id) FROM file f"
    rows = box.query(sql + " WHERE layer = 0 ORDER BY id")
    times = [time for row in rows for time in row[:2]]
    assert times == sorted(times)
    assert [row[2:] for row in rows] == [((box / "d.h5").stat().st_size, 1)] * 6
    assert box.query("SELECT path FROM event WHERE kind = 13") == [("/x",)]
    assert cures(box) == {"on": 1, "cache": 1, "opening": 4}


READ = "for i in range(3): h5py.File('d.h5')['x'][i]"


@pytest.mark.parametrize(
    "variables, limits, warning",
    [
        ({}, [], ""),
        ({"DAYU_TUNE": "0"}, [], ""),
        ({"DAYU_TUNE": "1"}, [(512 << 20,)], ""),
        ({"DAYU_TUNE": " Yes", "DAYU_TUNE_MEMORY": "1.5 gb"}, [(1_500_000_000,)], ""),
        ({"HDF5_VOL_CONNECTOR": "dayu tune;tune_memory=8M"}, [(8 << 20,)], ""),
        ({"DAYU_TUNE": "1", "DAYU_TUNE_MEMORY": "lots"}, [], "not tuning: DAYU_TUNE_MEMORY=lots is no size"),
        ({"DAYU_TUNE": "1", "DAYU_HDF5_INTERNALS": "0"}, [], "not tuning: that needs"),
    ],
)
def test_variables(box, variables, limits, warning):
    make(box)
    errors = box.traced("job", READ, **variables).stderr
    assert warning in errors and bool(errors) == bool(warning)
    assert box.query("SELECT number FROM event WHERE kind = 12") == limits


def test_the_launcher_refuses_a_bad_size(box):
    assert (
        "--tune-memory 64 counts bytes" in tuned(box, ["true"], flags=["--tune-memory=64"], status=2).stderr
    )
    assert (
        "DAYU_TUNE_MEMORY=much is no size" in tuned(box, ["true"], DAYU_TUNE_MEMORY="much", status=2).stderr
    )
    assert "without --tune" in box.launched("job", ["true"], flags=["--tune-memory", "1G"]).stderr
