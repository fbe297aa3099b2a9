"""A look at a file's format is no use of its data, and no opening. A read of the whole file is both."""

import pytest
from steps import READ, WRITE


def test_a_probe_leaves_a_plain_file_plain(box):
    box.launched("make", 'np.save("x.npy", rng.random(10_000))')
    box.launched(
        "use",
        """
        import contextlib, netCDF4
        assert not h5py.is_hdf5("x.npy")
        for library in h5py.File, netCDF4.Dataset:
            with contextlib.suppress(OSError):
                library("x.npy")
        np.load("x.npy")
        """,
    )
    report = box.report()
    assert report.edges == {("make", "use")} and not report["blind_spots"]
    assert report.total("bytes_read", "use", "x.npy") >= 80_000


@pytest.mark.parametrize("flags", [[], ["--no-sites"]], ids=["sites", "no sites"])
def test_a_netcdf_opening_counts_once_and_uses_nothing(box, flags):
    box.launched(
        "make",
        """
        import netCDF4
        with netCDF4.Dataset("a.nc", "w") as f:
            f.createDimension("n", 10_000)
            for name in "used", "idle":
                f.createVariable(name, "f8", ("n",))[:] = rng.random(10_000)
        """,
    )
    box.launched(
        "use",
        """
        import netCDF4
        for _ in range(25):
            assert h5py.is_hdf5("a.nc") and open("a.nc", "rb").read(4) == b"\\x89HDF"
            with netCDF4.Dataset("a.nc") as f:
                f["used"][:]
        """,
        flags=flags,
    )
    report = box.report()
    assert any("a.nc 25 times" in finding["message"] for finding in report.findings("repeated-read"))
    assert report.subjects("unused-output") == {"a.nc:/idle"}


@pytest.mark.parametrize(
    "read",
    [
        'open("a.h5", "rb").read()',
        'np.fromfile("a.h5", "u1")',
        'import netCDF4; netCDF4.Dataset("-", memory=open("a.h5", "rb").read())',
    ],
)
@pytest.mark.parametrize("flags", [[], ["--no-sites"]], ids=["sites", "no sites"])
def test_a_whole_file_in_memory_is_used(box, read, flags):
    box.traced("make", WRITE, "a.h5", "x", "y")
    box.launched("use", f"    {read}{READ}    os.remove('a.h5')", "a.h5", "x", flags=flags)
    assert box.report().findings("unused-output") == []


def test_netcdfs_look_at_the_format_counts_as_opening(box):
    box.run("h5py.File('in.nc', 'w')['x'] = np.ones(500_000)")
    box.launched("loop", "import netCDF4\nfor _ in range(30):\n    netCDF4.Dataset('in.nc').close()")
    ((looking,),) = box.query("SELECT sum(closed - opened) FROM file WHERE layer = 1 AND path LIKE '%/in.nc'")
    (opening,) = (spot for spot in box.report()["hotspots"] if spot["op"] == "open")
    assert opening["parts"]["opening"] > looking / 1e9
