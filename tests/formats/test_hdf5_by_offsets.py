"""What offsets tell of HDF5 files. h5py without the connector moves the bytes that an old library does."""

import os

import pytest

WRITE = """
    with h5py.File("f.h5", "w", **OPTIONS) as f:
        f["whole"] = rng.random((256, 256))
        f["small"] = np.arange(4)
        f["unread"] = rng.random((256, 256))
        f.create_dataset("group/packed", data=rng.random((1024, 256)), chunks=(64, 256), compression="gzip")
"""
READ = """
    with h5py.File("f.h5") as f, open("result.txt", "w") as result:
        print(f["whole"][:].sum(), f["small"][:], f["group/packed"][:100].sum(), file=result)
"""


def unseen(box, task, code, **options):
    return box.launched(task, ["env", "-u", "HDF5_VOL_CONNECTOR", *box.command(code)], **options)


def write(box, **options):
    unseen(box, "write", WRITE.replace("OPTIONS", repr(options)))


@pytest.mark.parametrize("options", [{}, {"libver": "latest"}, {"userblock_size": 1024}], ids=str)
def test_datasets_and_regions(box, options):
    write(box, **options)
    unseen(box, "read", READ)
    report = box.report("--keep", "result.txt")
    assert report.edges == {("write", "read")}
    assert report.total("bytes_read", "read", "f.h5:/whole") == 256 * 256 * 8
    assert report.total("bytes_read", "read", "f.h5:/group/packed") == 2 * 64 * 256 * 8
    assert report.subjects("unused-output") == {"f.h5:/unread"}
    assert report.subjects("partly-used") == {"f.h5:/group/packed"}
    (finding,) = report.findings("unused-output")
    assert finding["seen_by"] == "offsets" and "blocks" in " ".join(finding["unseen"])
    assert not report["blind_spots"]


def test_a_library_that_reads_every_byte_is_no_copier(box):
    box.run('h5py.File("f.h5", "w").create_dataset("x", data=rng.random(1 << 18), chunks=(1 << 17,))')
    unseen(box, "read", 'for _ in range(5): h5py.File("f.h5")["x"][:]')
    assert box.report().total("bytes_read", "read", "f.h5:/x") == 5 * 8 << 18


def test_looks_at_the_format_are_no_openings_and_unseen_time_is_told(box):
    box.run('import xarray as xr; xr.Dataset({"x": ("n", rng.random(9999))}).to_netcdf("f.nc")')
    unseen(box, "read", 'import xarray as xr\nfor _ in range(30): xr.load_dataset("f.nc")')
    report = box.report()
    assert [spot["calls"] for spot in report["hotspots"] if spot["op"] == "open"] == [30]
    assert "only system calls were seen" in " ".join(report["unseen"])
    assert "the time is elsewhere" not in box.analyze("report", box.trace).stdout


def test_a_traced_reader_of_an_unseen_writer(box):
    write(box)
    box.launched("read", READ)
    report = box.report("--keep", "result.txt")
    assert report.edges == {("write", "read")}
    assert report.subjects("unused-output") == {"f.h5:/unread"}


def test_a_reader_of_attributes_alone_depends_on_the_writer(box):
    unseen(box, "write", 'with h5py.File("f.h5", "w") as f: f["x"] = np.arange(9e4); f.attrs["step"] = 0.5')
    unseen(box, "read", 'print(h5py.File("f.h5").attrs["step"], file=open("result.txt", "w"))')
    report = box.report("--keep", "result.txt")
    assert report.edges == {("write", "read")}
    assert "remove-step" not in {action["kind"] for action in report["actions"]}


def test_an_edit_in_place_is_no_copy_and_no_waste(box):
    write(box)
    unseen(box, "edit", 'with h5py.File("f.h5", "r+") as f: f["whole"][3, 4] = 7; f["new"] = np.ones(99999)')
    unseen(box, "read", READ + '        f["new"][:]')
    report = box.report("--keep", "result.txt")
    assert {("write", "read"), ("edit", "read")} <= report.edges
    assert report.subjects("unused-output") == {"f.h5:/unread"}
    assert not report.findings("redundant-copy")


@pytest.mark.parametrize("harm", [os.unlink, lambda path: os.truncate(path, 3000)], ids=["gone", "cut"])
def test_a_lost_layout_is_a_blind_spot(box, harm):
    write(box)
    unseen(box, "read", READ)
    harm(box / "f.h5")
    report = box.report()
    assert report.edges == {("write", "read")}
    (spot,) = (spot for spot in report["blind_spots"] if spot["code"] == "datasets-unseen")
    assert "f.h5" in spot["message"]
    assert not report.findings("unused-output", severity="warning")


def test_a_damaged_file_is_named(box):
    write(box)
    unseen(box, "damage", 'with open("f.h5", "r+b") as f: f.seek(60); f.write(bytes(1000))')
    (spot,) = box.report()["blind_spots"]
    assert spot["code"] == "datasets-unseen" and "damaged" in spot["message"]
