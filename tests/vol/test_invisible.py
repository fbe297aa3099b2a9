"""A traced program gives the same output, errors and file bytes as an untraced one."""

import os

import pytest
from recorded import build, build_library, openings, operations, requests, run_both_ways
from sandbox import PREFIX, Sandbox

RICH = """
    with h5py.File("{name}", "w", {options}) as f:
        x = f.create_dataset("g/x", data=rng.random((60, 100)), chunks=(7, 30), compression="gzip",
                             maxshape=(None, 100))
        x.resize(70, axis=0)
        f["text"] = np.array(["a", "bé"], h5py.string_dtype())
        f["type"] = np.dtype([("a", "i1"), ("b", "f8")])
        f.create_dataset("rows", (5,), f["type"])[1:3]
        f["axis"] = np.arange(100)
        f["axis"].make_scale("axis")
        x.dims[1].attach_scale(f["axis"])
        f.attrs["object"], f.attrs["region"] = x.ref, x.regionref[2:4]
        f.copy("g", "h", without_attrs=True)
        f.move("h", "moved")
        del f["text"]
        f.visititems(lambda name, item: print(name, item))
        print(f.driver, f[f.attrs["object"]].name, x[f.attrs["region"]].sum(), x.dims[1][0][3])
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return build(Sandbox(tmp_path_factory.mktemp("build")), "library")


def written(box):
    return {(o.file, o.dataset) for o in operations(box, "write")}


def test_every_driver(box):
    drivers = {
        "sec2.h5": "track_order=True",
        "latest.h5": "libver='latest', userblock_size=512",
        "paged.h5": "fs_strategy='page', page_buf_size=1 << 16",
        "stdio.h5": "driver='stdio'",
        "core.h5": "driver='core'",
        "family%d.h5": "driver='family', memb_size=8192",
        "split": "driver='split'",
    }
    program = "".join(RICH.format(name=name, options=options) for name, options in drivers.items())
    program += RICH.replace('"{name}"', 'open("object.h5", "w+b")').format(options="")
    run_both_ways(box, program)
    assert written(box) >= {(name, "/g/x") for name in [*drivers, "object.h5"]}


@pytest.mark.parametrize("driver", ["stdio", "core", "log", "family", "split", "multi", "splitter"])
def test_driver_from_the_environment(box, library, driver):
    run_both_ways(box, [library, "iteration"], HDF5_DRIVER=driver)
    assert sum(o.bytes for o in operations(box)) == 8 * 400
    assert all(row.closed for row in openings(box))
    if driver != "core":
        assert {r.dataset for r in requests(box) if r.raw} == {"/a", "/b"}


def test_reads_inside_iteration_callbacks(box, library):
    run_both_ways(box, [library, "iteration"])
    assert [o.dataset for o in operations(box, "read")] == ["/a", "/b"] * 3


def test_closing_the_library_and_using_it_again(box, library):
    run_both_ways(box, [library, "reuse"])
    assert written(box) == {(f"round{n}.h5", "/x") for n in range(3)}
    assert [row.closed for row in openings(box)] == [1, 1, 1]
    assert {r.file for r in requests(box) if r.dataset == "/x"} == {f"round{n}.h5" for n in range(3)}


def test_calls_that_need_the_native_connector(box, library):
    (run,) = run_both_ways(box, [library, "native"])
    assert run.stdout.startswith("1 ")
    assert len(operations(box, "read")) == 4
    assert len(box.query("SELECT DISTINCT file, token FROM dataset")) == 1


def test_program_that_passes_the_connector_on(box, library):
    run_both_ways(box, [library, "copied_connector"])
    assert written(box) == {("second.h5", "/x")}


def test_program_that_chooses_its_own_connector(box, library):
    (warning,) = box.traced("task", [library, "own_connector"]).stderr.splitlines()
    assert "another connector for f.h5" in warning
    assert box.query("SELECT lossy FROM process") == [(1,)]
    assert [(row.file, row.closed) for row in openings(box)] == [("f.h5", 1)]
    assert [r.size for r in requests(box) if r.raw] == [400]


def test_errors_handlers_and_errno(box, library):
    (run,) = run_both_ways(box, [library, "errors"])
    assert "No such file or directory" in run.stdout
    assert [(o.action, o.dataset) for o in operations(box)] == [
        ("write", "/x"),
        ("read", "/x"),
        ("write", "/y"),
    ]


def test_mounts_and_links(box):
    transfers = build(box, "transfers")
    run_both_ways(box, *([transfers, case] for case in ("mount", "names", "multi")))
    assert ("child.h5", "/y") in written(box)


def test_on_the_path_but_not_selected(box, library):
    (box / "empty").mkdir()
    unselected = {"HDF5_VOL_CONNECTOR": "", "HDF5_PLUGIN_PATH": PREFIX / "lib/dayu/plugin"}
    run_both_ways(box, [library, "failed_open"], traced_with=unselected, HDF5_PLUGIN_PATH=box / "empty")
    assert not box.trace.exists()


def test_filter_plugin(box):
    filters = build_library(box, "flip_filter", "filters").parent
    path = {"HDF5_PLUGIN_PATH": f"{PREFIX / 'lib/dayu/plugin'}{os.pathsep}{filters}"}
    write = 'h5py.File("f.h5", "w").create_dataset("x", data=np.arange(99), compression=300)'
    runs = run_both_ways(
        box, write, 'print(h5py.File("f.h5")["x"][98])', traced_with=path, HDF5_PLUGIN_PATH=filters
    )
    assert runs[1].stdout == "98\n"
    assert box.query("SELECT filters FROM dataset") == [("filter300",)] * 2


def test_many_objects_evict_the_cache_alike(box):
    run_both_ways(
        box,
        """
        with h5py.File("f.h5", "w", libver="latest") as f:
            for n in range(4000):
                f[f"g{n % 7}/d{n}"] = [n]
            for n in range(0, 4000, 9):
                f[f"g{n % 7}/d{n}"][0]
                del f[f"g{n % 7}/d{n}"]
            f.copy("g1", "copy")
    """,
    )
    assert len(written(box)) > 4000


def test_tools(box):
    run_both_ways(
        box,
        RICH.format(name="f.h5", options=""),
        ["h5dump", "-p", "--onlyattr=0", "f.h5"],  # it prints references as pointers
        ["h5ls", "-r", "f.h5"],
        ["h5stat", "f.h5"],
        ["h5repack", "-f", "SHUF", "f.h5", "repacked.h5"],
        ["h5copy", "-i", "f.h5", "-o", "copied.h5", "-s", "moved", "-d", "g"],
        ["h5diff", "f.h5", "copied.h5", "/moved/x", "/g/x"],
    )
    assert written(box) >= {("repacked.h5", "/g/x"), ("copied.h5", "/g/x")}


def test_netcdf_and_xarray(box):
    pytest.importorskip("xarray")
    model = """
        import netCDF4, xarray as xr
        with netCDF4.Dataset("ocean.nc", "w") as f:
            f.createDimension("time", None), f.createDimension("x", 50)
            salt = f.createVariable("salt", "f4", ("time", "x"), zlib=True)
            for step in range(5):
                salt[step] = rng.random(50)
            f.createVariable("label", str, ("x",))[3] = "three"
        with xr.open_dataset("ocean.nc") as ocean:
            print(ocean)
            ocean.salt.mean("time").to_netcdf("mean.nc")
    """
    run_both_ways(box, model, ["nccopy", "-d", "1", "ocean.nc", "copy.nc"], ["ncdump", "copy.nc"])
    assert written(box) >= {("ocean.nc", "/salt"), ("mean.nc", "/salt"), ("copy.nc", "/label")}


def test_pytables(box):
    pytest.importorskip("tables")
    run_both_ways(
        box,
        """
        import tables
        with tables.open_file("f.h5", "w") as f:
            table = f.create_table("/", "table", np.dtype([("n", "i4"), ("x", "f8")]),
                                   filters=tables.Filters(5, "zlib"))
            table.append([(n, n / 2) for n in range(500)])
            f.create_vlarray("/", "ragged", tables.Int32Atom()).append([1, 2, 3])
        with tables.open_file("f.h5") as f:
            print(f.root.table.read_where("n > 497"), f.root.ragged[0])
    """,
    )
    assert written(box) == {("f.h5", "/table"), ("f.h5", "/ragged")}
