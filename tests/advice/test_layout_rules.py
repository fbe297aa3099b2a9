"""The rules about layout and access. Most cases share one trace, and each has a file of its own."""

import h5py
import numpy as np
import pytest
from sandbox import Sandbox

WRITE = """
    def table(name, shape, **options):
        with h5py.File(name + ".h5", "w") as f:
            f.create_dataset("x", data=rng.integers(0, 9, shape).astype("f8"), **options)

    for name in "corner", "halves", "again", "once", "points", "rows", "reopened", "column":
        table(name, (1024, 1024))
    table("thin", (100, 100))
    table("tall_chunks", (1024, 1024), chunks=(1024, 512), compression=1)
    table("row_chunks", (1024, 1024), chunks=(1, 1024), compression=1)
    table("whole_chunks", (1024, 1024), chunks=(1024, 512), compression=1)
    table("crumbs", 20_000, chunks=(4,))
    table("few_crumbs", 200, chunks=(4,))
    table("slabs", 1_000_000, chunks=(1024,))

    with h5py.File("grown.h5", "w") as f:
        f.create_dataset("x", (0, 3), "f4", maxshape=(None, 3), chunks=(1, 3)).resize((20_000, 3))
        f["x"][...] = np.ones((20_000, 3))
    with h5py.File("rewritten.h5", "w") as f:
        x = f.create_dataset("x", (2048, 1024), "f8", chunks=(2048, 1024), compression="lzf")
        for row in range(3):
            x[row] = 1
    with h5py.File("sparse.h5", "w") as f:
        f.create_dataset("x", (4096, 1024), "f8", chunks=(64, 1024))[:64] = 1
    with h5py.File("updated.h5", "w") as f:
        f["x"] = rng.random(200_000)
        for _ in range(6):
            f["x"][...] += 1
    for name, libver in ("rooted", "earliest"), ("rootless", "latest"):
        with h5py.File(name + ".h5", "w", libver=libver) as f:
            for number in range(40):
                f.create_dataset(f"d{number}", data=rng.random(200), chunks=(200,))
    with h5py.File("own.h5", "w") as f:
        f["x"] = rng.random(100_000)
        for _ in range(4):
            f["x"][...]
    h5py.File("names.h5", "w")["x"] = [f"cell{number}" for number in range(20_000)]
    for name, count, length in ("scattered", 600, 8), ("several", 60, 8), ("sizeable", 250, 2000):
        with h5py.File(name + ".h5", "w") as f:
            for number in range(count):
                f[f"d{number}"] = rng.random(length)
    for name, count, length in ("ragged", 600, 4000), ("labels", 600, 8), ("movies", 8, 400_000):
        with h5py.File(name + ".h5", "w") as f:
            x = f.create_dataset("x", (count,), h5py.vlen_dtype("u1"))
            for number in range(count):
                x[number] = np.ones(length + number, "u1")
"""
READ = """
    def x(name):
        return h5py.File(name + ".h5")["x"]

    x("corner")[:100, :200], x("thin")[0], x("sparse")[:64], x("column")[:, 7]
    x("halves")[:400], x("halves")[400:800], x("once")[...], x("whole_chunks")[...]
    again, points, rows = x("again"), x("points"), x("rows")
    for _ in range(6):
        again[...]
    for number in range(3000):
        points[number % 1000, number // 1000]
    for row in range(1024):
        rows[row]
    for name in "tall_chunks", "row_chunks":
        chunked = h5py.File(name + ".h5", rdcc_nbytes=2**20)["x"]
        for row in range(6):
            chunked[row]
    for row in range(40):
        with h5py.File("reopened.h5") as f:
            f["x"][row]
"""


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("layouts"))
    box.traced("write", WRITE)
    box.traced("read", READ)
    return box


@pytest.fixture(scope="module")
def report(traced):
    return traced.report()


def finding_on(report, rule, file):
    (finding,) = (f for f in report.findings(rule) if f["objects"][0]["file"].endswith(f"/{file}.h5"))
    return finding


def test_partly_used(report):
    partly = {"corner", "points", "reopened", "column", "tall_chunks", "row_chunks"}
    assert report.subjects("partly-used") == {f"{name}.h5:/x" for name in partly}
    corner = finding_on(report, "partly-used", "corner")
    assert corner["region"] == "[0:100, 0:200]"
    assert corner["bytes"] == 8 * (1024 * 1024 - 100 * 200)


def test_partly_used_data_may_be_a_result(traced, report):
    assert not report.findings("partly-used", severity="warning")
    kept = traced.report("--keep", "corner.h5", "--only", "partly-used")
    assert "corner.h5:/x" not in kept.subjects("partly-used")


def test_repeated_read(report):
    assert report.subjects("repeated-read") == {"again.h5:/x", "own.h5:/x", "reopened.h5"}
    assert finding_on(report, "repeated-read", "again")["bytes"] == 5 * 8 * 1024 * 1024


def test_small_io(report):
    (finding,) = report.findings("small-io", calls=3000)
    assert "[0:1000, 0:3]" in finding["advice"]
    assert report.subjects("small-io") == {"points.h5:/x"}


def test_chunk_amplification(report):
    assert report.subjects("chunk-amplification") == {"tall_chunks.h5:/x", "rewritten.h5:/x", "column.h5:/x"}
    tall = finding_on(report, "chunk-amplification", "tall_chunks")
    assert (tall["chunks"], tall["cache_bytes"]) == ([1, 1024], 8 * 1024 * 1024)
    assert "still moves 8 MiB" in tall["advice"]
    assert finding_on(report, "chunk-amplification", "column")["chunks"] == [1024, 1]


def test_the_advised_cache_works_for_many_chunks(box):
    with h5py.File(box / "t.h5", "w") as file:
        file.create_dataset("x", data=np.ones((2048, 128)), chunks=(1, 128), compression="lzf")
    walk = """
        x = h5py.File("t.h5", rdcc_nbytes=int(sys.argv[1]), rdcc_nslots=int(sys.argv[2]))["x"]
        for column in range(4):
            x[:, column]
    """
    box.traced("walk", walk, 2**20, 521)
    (finding,) = box.report().findings("chunk-amplification")
    box.trace = box / "advised"
    box.traced("walk", walk, finding["cache_bytes"], finding["cache_slots"])
    assert sum(row["op"] == "read" and row["kind"] == "raw" for row in box.requests()) == 2048


def test_metadata_heavy(report):
    rooted = {f"rooted.h5:/d{number}" for number in range(40)}
    assert report.subjects("metadata-heavy") == {"crumbs.h5:/x", "grown.h5:/x", *rooted}
    assert finding_on(report, "metadata-heavy", "crumbs")["layouts"][0]["chunks"] is None
    rows, columns = finding_on(report, "metadata-heavy", "grown")["layouts"][0]["chunks"]
    assert rows > 1000 and columns == 3


def test_scattered_datasets(report):
    assert report.subjects("scattered-datasets") == {"scattered.h5"}
    assert "(600, 8)" in finding_on(report, "scattered-datasets", "scattered")["advice"]


def test_variable_length_layout(report):
    assert report.subjects("variable-length-layout") == {"ragged.h5:/x", "names.h5:/x"}
    assert finding_on(report, "variable-length-layout", "names")["severity"] == "note"


def test_no_saving_is_counted_twice(traced):
    report = traced.report("--keep", "once.h5")
    io_time = sum(stage["io_seconds"] for stage in report["stages"])
    assert 0 < sum(finding["seconds"] for finding in report["findings"]) <= io_time
    # Nobody reads it, so unused-output has saved the writes that a better layout would speed up.
    crumbs = finding_on(report, "metadata-heavy", "crumbs")
    assert crumbs["seconds"] < 0.9 * crumbs["seconds_alone"]
    assert "counted under unused-output" in str(crumbs["evidence"])


def test_thresholds_can_be_set(traced):
    report = traced.report("--set", "scattered-datasets.min-datasets=50")
    assert report.subjects("scattered-datasets") == {"scattered.h5", "several.h5"}
    lenient = traced.report("--set", "warning.min-seconds=1000")
    assert not lenient.findings("chunk-amplification", severity="warning")


def test_the_habits_of_xarray_raise_nothing(box):
    box.launched(
        "model",
        """
        import xarray as xr
        time = np.arange("2020-01", "2020-03", dtype="datetime64[D]").astype("datetime64[ns]")
        fields = {name: (("time", "lat", "lon"), rng.random((60, 45, 90))) for name in "uvt"}
        scalars = {f"parameter{number}": float(number) for number in range(60)}
        grid = {"time": time, "lat": np.arange(45.0), "lon": np.arange(90.0)}
        xr.Dataset(fields | scalars, grid).to_netcdf("model.nc", unlimited_dims=["time"])
        """,
    )
    box.launched(
        "mean",
        """
        import xarray as xr
        means = [xr.open_dataset("model.nc")[name].mean("time") for name in "uvt"]
        xr.merge(means).to_netcdf("mean.nc")
        """,
    )
    assert box.report()["findings"] == []


def test_workers_that_each_read_once_do_not_repeat(box):
    box.traced("write", 'h5py.File("t.h5", "w")["x"] = rng.random(300_000)')
    box.traced(
        "read",
        """
        for worker in range(4):
            if os.fork() == 0:
                x = h5py.File("t.h5")["x"]
                x[...], [x[number] for number in range(400)]
                os._exit(0)
            os.wait()
        """,
    )
    assert box.report()["findings"] == []


def test_reads_through_a_virtual_dataset_count_once(box):
    box.traced(
        "write",
        """
        layout = h5py.VirtualLayout((2, 300_000), "f8")
        for part in range(2):
            with h5py.File(f"part{part}.h5", "w") as f:
                f["x"] = rng.random(300_000)
                layout[part] = h5py.VirtualSource(f["x"])
        h5py.File("view.h5", "w").create_virtual_dataset("x", layout)
        """,
    )
    box.traced("read", 'x = h5py.File("view.h5")["x"]; [x[:, :100_000] for _ in range(5)]')
    report = box.report()
    assert report.subjects("repeated-read") == {"view.h5:/x"}
    assert report.subjects("partly-used") == {"part0.h5:/x", "part1.h5:/x"}
