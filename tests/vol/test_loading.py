"""One plugin serves whatever libhdf5 loads it, over whatever connector is named."""

import os
import re
from pathlib import Path

import pytest
from recorded import build, build_library, events, openings, operations, requests, run_both_ways
from sandbox import LIBRARIES, PREFIX

PLUGINS = PREFIX / "lib/dayu/plugin"
HDF5 = (LIBRARIES / "lib/libhdf5.so").resolve()
OTHER_HDF5 = Path(os.environ.get("DAYU_TEST_OTHER_HDF5", HDF5)).resolve()

LOAD = """
    with h5py.File("f.h5", "w") as f:
        f["g/x"] = np.ones((4, 5))
        f["g/x"].attrs["unit"] = "m"
        f.copy("g", "h")
        f.move("h", "i")
        del f["g"]
    with h5py.File("f.h5") as f:
        print(f["i/x"][1:3].sum())
"""
OPERATIONS = [("/g/x", "write", 160), ("/g/x", "read", 160), ("/h/x", "write", 160), ("/i/x", "read", 80)]


def recorded(box):
    return [(o.dataset, o.action, o.bytes) for o in operations(box)]


def private_copy(box, library, name, hidden=None):
    """A copy under another soname, as wheels ship, that finds the original's dependencies."""
    folder = box / name
    (folder / "lib").mkdir(parents=True)
    for neighbour in library.parent.glob("lib*.so*"):
        (folder / "lib" / neighbour.name).symlink_to(neighbour)
    soname = f"lib{name}.so".encode()
    image = re.sub(rb"libhdf5(?=\.so\.\d+\0)", soname[:7], library.read_bytes())
    if hidden:
        image = image.replace(hidden + b"\0", hidden[:-1] + b"_\0")
    copy = folder / "lib" / soname.decode()
    copy.write_bytes(image)
    return copy


def test_several_copies_in_one_process(box):
    libraries = [private_copy(box, HDF5, "h5aa"), private_copy(box, OTHER_HDF5, "h5bb"), HDF5]
    done = box.traced("task", [build(box, "copies", "-pthread", "-ldl", "-Wl,--as-needed"), *libraries])
    assert done.stderr == ""
    assert len(box.query("SELECT * FROM process")) == 1
    for file in ("copy0.h5", "copy1.h5", "copy2.h5"):
        assert sum(o.calls for o in operations(box) if o.file == file) == 500
        assert (
            sum(r.size for r in requests(box) if (r.file, r.dataset, r.action) == (file, "/x", "write"))
            == 4000
        )


def test_library_that_hides_its_functions_runs_untraced(box):
    library = private_copy(box, HDF5, "h5aa", hidden=b"H5get_libversion")
    done = box.traced("task", [build(box, "copies", "-pthread", "-ldl"), library])
    (warning,) = done.stderr.splitlines()
    assert "not traced" in warning
    assert box.query("SELECT lossy FROM process") == [(1,)]
    assert box.run('print(h5py.File("copy0.h5")["x"][499])').stdout == "499\n"


def test_without_internals_only_the_offsets_are_lost(box):
    done = box.traced("task", LOAD, DAYU_HDF5_INTERNALS=0)
    (warning,) = done.stderr.splitlines()
    assert "without offsets" in warning
    assert recorded(box) == OPERATIONS
    assert [event[0] for event in events(box)] == ["link", "move", "unlink"]
    assert box.query("SELECT count(*) FROM attribute WHERE token IN (SELECT token FROM dataset)") == [(1,)]
    assert [(row.mode, row.close_size) for row in openings(box)] == [
        (mode, (box / "f.h5").stat().st_size) for mode in (7, 1)
    ]
    assert requests(box) == []
    assert box.query("SELECT no_offsets, lossy FROM process") == [(1, 0)]


@pytest.mark.parametrize(
    "connector",
    [
        "dayu under_vol=1;under_info={under_vol=0;under_info={}}",
        "dayu under_vol=1",
        "pass_through under_vol=17497;under_info={}",
    ],
)
def test_stacked_with_the_built_in_pass_through(box, connector):
    run_both_ways(box, LOAD, traced_with={"HDF5_VOL_CONNECTOR": connector})
    assert recorded(box) == OPERATIONS
    assert {r.dataset for r in requests(box) if r.raw} >= {"/g/x", "/h/x", "/i/x"}


def test_the_original_connector_string(box):
    connector = f"dayu under_vol=0;under_info={{}};path={box.trace};level=2;format="
    done = box.run(LOAD, HDF5_VOL_CONNECTOR=connector, HDF5_PLUGIN_PATH=PLUGINS)
    assert (done.stderr, recorded(box)) == ("", OPERATIONS)


def test_over_another_terminal_connector(box):
    path = f"{PLUGINS}{os.pathsep}{build_library(box, 'terminal', 'plugins').parent}"
    program = [build(box, "transfers"), "multi"]
    done = box.traced("task", program, HDF5_VOL_CONNECTOR="dayu under_vol=300", HDF5_PLUGIN_PATH=path)
    assert len(done.stderr.splitlines()) == 1
    assert [(o.file, o.dataset) for o in operations(box, "read")] == [("f.h5", f"/{name}") for name in "abc"]
    assert len(box.query("SELECT DISTINCT token FROM dataset")) == 3


def test_underlying_connector_that_is_not_there(box):
    done = box.traced("task", LOAD, HDF5_VOL_CONNECTOR="dayu under_vol=499")
    (warning,) = done.stderr.splitlines()
    assert "499" in warning
    assert recorded(box) == OPERATIONS


def test_the_plugin_is_alone_exports_two_names_and_needs_no_hdf5(box):
    (plugin,) = PLUGINS.iterdir()
    exported = box.run(["nm", "--dynamic", "--defined-only", "--format=just-symbols", plugin]).stdout
    assert exported.split() == ["H5PLget_plugin_info", "H5PLget_plugin_type"]
    assert not re.search(
        "hdf5|sqlite", " ".join(re.findall(r"^\s*(\S+)", box.run(["ldd", plugin]).stdout, re.M))
    )
