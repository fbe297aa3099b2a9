"""The report says where the time went, whichever rules run."""

import pytest
from findings import label
from sandbox import Sandbox

NO_RULES = "--only", "missing-source"


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("hotspots"))
    box.run(
        """
        import zarr
        with h5py.File("in.h5", "w") as f:
            f["swapped"], f["listed"] = np.ones(400_000, ">u2"), np.ones(200_000)
        zarr.create_array("in.zarr", data=rng.integers(0, 900, 3_000_000, "i2"), chunks=(3_000_000,),
                          compressors=zarr.codecs.GzipCodec(level=1))
        """
    )
    box.launched(
        "job",
        """
        import time, zarr
        for number in range(3):
            with h5py.File(f"out{number}.h5", "w") as f:
                f.create_dataset("packed", data=rng.integers(0, 900, 300_000, "i2"), compression="gzip")
        with h5py.File("in.h5") as f:
            f["swapped"].astype("f4")[...]
            listed, wanted = f["listed"], np.flatnonzero(rng.random(200_000) < 0.1)
            listed[wanted]
        zarr.open_array("in.zarr", mode="r")[...]
        with h5py.File("out0.h5") as f:
            time.sleep(0.6)
            f["packed"][:10]
            time.sleep(0.6)
        """,
    )
    return box


@pytest.fixture(scope="module")
def hotspots(traced):
    return traced.report(*NO_RULES)["hotspots"]


def find(hotspots, op, ending):
    (hotspot,) = [spot for spot in hotspots if spot["op"] == op and label(spot).endswith(ending)]
    return hotspot


@pytest.mark.parametrize(
    "op, ending, cause",
    [
        ("write", ":/packed", "filter"),
        ("read", ":/swapped", "conversion"),
        ("read", ":/listed", "library"),
        ("read", "in.zarr:/", "filter"),
    ],
)
def test_causes(hotspots, op, ending, cause):
    hotspot = find(hotspots, op, ending)
    assert hotspot["cause"] == cause and hotspot["sites"][0]["file"].endswith(".py")
    assert sum(hotspot["parts"].values()) == pytest.approx(hotspot["seconds"])


def test_a_family_of_files_is_one_hotspot(hotspots):
    packed = find(hotspots, "write", ":/packed")
    assert (packed["files"], packed["calls"], packed["bytes"]) == (3, 3, 1_800_000)
    assert (packed["type"], packed["filters"]) == ("i2", "deflate")
    assert packed["bytes_per_second"] == pytest.approx(1_800_000 / packed["seconds"])


def test_the_programs_own_time_is_not_the_librarys(hotspots):
    assert sum(spot["inferred_seconds"] for spot in hotspots if label(spot).startswith("out")) < 0.05


def test_they_are_in_order_and_the_same_with_every_rule(traced, hotspots):
    assert hotspots == sorted(hotspots, key=lambda spot: -spot["seconds"]) == traced.report()["hotspots"]


def test_packing_that_waits_for_the_closing_is_the_datasets(box):
    box.launched(
        "write",
        """
        import netCDF4
        with netCDF4.Dataset("out.nc", "w") as f:
            f.createDimension("t", 300_000)
            f.createVariable("x", "f4", "t", zlib=True, complevel=6)[:] = rng.integers(0, 50, 300_000)
        """,
    )
    first = box.report()["hotspots"][0]
    assert (first["dataset"], first["op"], first["cause"]) == ("/x", "write", "filter")


def test_the_line_of_many_tiny_calls_comes_before_that_of_one_longer_call(box):
    box.run(
        """
        import netCDF4
        with netCDF4.Dataset("in.nc", "w", format="NETCDF3_CLASSIC") as f:
            f.createDimension("x", 2_000_000)
            f.createVariable("v", "f4", ("x",))[:] = 1
        """
    )
    (box / "job.py").write_text("import netCDF4\nv = netCDF4.Dataset('in.nc')['v']\nv[:]\nv[:40_000:2]\n")
    box.run(["dayu-run", "--dir", box.trace, "python", "job.py"])
    assert [site["line"] for site in box.report()["hotspots"][0]["sites"]] == [4, 3]


def test_a_file_that_is_made_anew_counts_once(box):
    box.launched("job", "for _ in range(5):\n    with h5py.File('state1.h5', 'w') as f: f['x'] = np.ones(9)")
    assert {hotspot["files"] for hotspot in box.report()["hotspots"]} == {1}
    assert "state*.h5" not in box.analyze("report", box.trace).stdout
