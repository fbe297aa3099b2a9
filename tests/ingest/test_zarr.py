"""Zarr stores as files, and their arrays as datasets."""

import shutil

import pytest

VARIANTS = {
    "v3": (3, {}),
    "v3-dots": (3, {"chunk_key_encoding": {"name": "default", "separator": "."}}),
    "v3-shards": (3, {"chunks": (10, 50), "shards": (100, 100)}),
    "v2": (2, {}),
    "v2-slashes": (2, {"chunk_key_encoding": {"name": "v2", "separator": "/"}}),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_chunks_are_regions(box, variant):
    version, options = VARIANTS[variant]
    code = f"""
        import dayu, zarr
        root = zarr.open_group("s.zarr", mode="w", zarr_format={version}, attributes=dict(gap=np.nan))
        options = dict(shape=(200, 150), dtype="f8", chunks=(100, 100), attributes=dict(gap=np.nan))
        options |= {options}
        lon, age = (root.create_group(name[0]).create_array(name, **options) for name in ("lon", "age"))
        with dayu.task("top"):
            lon[:100], age[:] = rng.random((100, 150)), rng.random((200, 150))
        with dayu.task("bottom"):
            lon[100:] = rng.random((100, 150))
        with dayu.task("read_top"):
            zarr.open_array("s.zarr/l/lon", mode="r")[:5, 120:]
        with dayu.task("read_all"):
            lon[:]
    """
    box.launched("main", code)
    shutil.rmtree(box / "s.zarr")
    report = box.report()
    assert report.edges == {("top", "read_top"), ("top", "read_all"), ("bottom", "read_all")}
    assert {access["file"] for access in report["accesses"]} == {str(box / "s.zarr")}
    assert report.total("bytes_written", "bottom", "s.zarr:/l/lon") == 100 * 150 * 8
    assert report.verdicts("unused-output") == {"s.zarr:/a/age": "warning likely"}
    assert {row["dataset"] for row in box.requests() if row["task"].startswith("bottom")} == {"/l/lon"}


@pytest.mark.parametrize("version", [2, 3])
def test_an_input_known_only_by_its_consolidated_metadata(box, version):
    write = f"""
        import xarray
        fields = dict(temp=("x", rng.random(1000), dict(history="x" * 100_000)), salt=("x", rng.random(1000)))
        xarray.Dataset(fields).to_zarr("ocean", zarr_format={version}, consolidated=True)
    """
    box.run(write)
    box.launched("plot", "import zarr; zarr.open_consolidated('ocean', mode='r')['salt'][:]")
    report = box.report()
    assert report.total("bytes_read", "plot", "ocean:/salt") == 8000
    assert {access["file"] for access in report["accesses"]} == {str(box / "ocean")}


def test_stores_that_are_made_again_moved_and_copied(box):
    code = """
        import dayu, zarr
        for name in ("first", "second"):
            with dayu.task(name):
                x = zarr.open_group("new.zarr", mode="w").create_array("x", shape=(20000,), dtype="f8")
                x[:10000] = rng.random(10000)
                x[10000:] = rng.random(10000)
    """
    box.launched("main", code)
    box.launched("publish", ["mv", "new.zarr", "done.zarr"])
    box.launched("copy", ["cp", "-r", "done.zarr", "copy.zarr"])
    box.launched("use", "import zarr; zarr.open_array('copy.zarr/x', mode='r')[:]")
    report = box.report()
    assert report.edges == {("second", "copy"), ("copy", "use")}
    assert all(access["dataset"] == "/x" for access in report["accesses"])
    (finding,) = report.findings("unused-output")
    assert ([report.stage_of[task] for task in finding["tasks"]], finding["confidence"]) == (
        ["first"],
        "certain",
    )


@pytest.mark.parametrize(
    "text",
    [
        "{",
        '{"node_type": "array", "shape": [-1]}',
        '{"node_type": "array", "shape": [1e30], "data_type": {}, "chunk_grid": {"configuration": {}}}',
        '{"node_type": "array", "shape": [4], "chunks": [0], "dtype": "", "codecs": [1]}',
    ],
)
def test_metadata_that_makes_no_sense(box, text):
    box.launched("make", ["sh", "-c", 'mkdir -p s/c; echo "$0" > s/zarr.json; echo data > s/c/0', text])
    box.launched("use", ["cat", "s/c/0"])
    assert box.report().edges == {("make", "use")}
