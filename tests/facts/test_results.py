"""A result may be known by another name, or through a view. What it needs is never called unused."""

from steps import READ, WRITE

PARTS = """
    for name in "p0", "p1", "stray":
        h5py.File(f"{name}.h5", "w")["x"] = rng.random((128, 128))
"""
VIEW = """
    layout = h5py.VirtualLayout((256, 128), "f8")
    for i in range(2):
        layout[128 * i : 128 * (i + 1)] = h5py.VirtualSource(f"p{i}.h5", "x", (128, 128))
    h5py.File("view.h5", "w").create_virtual_dataset("x", layout)
"""
NUMBERED_VIEW = """
    space = h5py.h5s.create_simple((0, 128), (h5py.h5s.UNLIMITED, 128))
    space.select_hyperslab((0, 0), (h5py.h5s.UNLIMITED, 1), (128, 1), (128, 128))
    creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    creation.set_virtual(space, b"p%b.h5", b"x", h5py.h5s.create_simple((128, 128)))
    with h5py.File("view.h5", "w") as f:
        h5py.h5d.create(f.id, b"x", h5py.h5t.NATIVE_DOUBLE, space, creation)
        f["alias"] = h5py.SoftLink("x")
"""


def unused(box, *globs):
    return set(box.report(*(f"--keep={glob}" for glob in globs)).verdicts("unused-output"))


def test_keep_finds_a_result_by_the_names_that_it_has_on_disk(box):
    box.traced("make", PARTS)
    (box / "here").symlink_to(".")
    (box / "final.h5").symlink_to("p0.h5")
    (box / "p1.h5").rename(box / "moved.h5")
    assert unused(box, "final.h5", "moved.h5") == {"stray.h5:/x"}
    assert unused(box, "here/p0.*:/x", box / "here/stray.h5") == {"p1.h5:/x"}


def test_keep_follows_numbered_mappings_soft_links_and_untraced_copies(box):
    box.traced("make", PARTS)
    box.traced("stitch", NUMBERED_VIEW)
    (box / "copy.h5").write_bytes((box / "view.h5").read_bytes())
    for glob in "view.h5", "view.h5:/alias", "copy.h5":
        assert unused(box, glob) == {"stray.h5:/x"}


def test_a_view_stands_for_its_sources(box):
    box.traced("make", PARTS)
    box.traced("stitch", VIEW)
    assert unused(box) == {"stray.h5:/x"}

    box.traced("redo", WRITE, "p0.h5", "x")
    for path in box / "view.h5", box / "p1.h5":
        path.rename(path.with_suffix(".away"))
    report = box.report("--keep", "view.h5")
    assert {task for found in report.findings("unused-output") for task in found["tasks"]} == {"make#1"}

    (box / "view.away").rename(box / "view.h5")
    box.traced("use", READ, "view.h5", "x")
    report = box.report()
    assert set(report.verdicts("missing-source")) == {"p1.h5:/x"}
    assert "p1.h5:/x" not in report.verdicts("unused-output")


def test_external_storage_and_programs_are_needed_unread(box):
    box.launched(
        "make",
        """
        import shutil
        values = rng.random(20000)
        h5py.File("a.h5", "w").create_dataset("x", data=values, external=[("raw", 0, values.nbytes)])
        values.tofile("stray")
        shutil.copy(shutil.which("sort"), "tool")
        """,
    )
    box.launched("run", 'os.system("./tool /dev/null -o sorted")')
    found = box.report("--keep", "a.h5").findings("unused-output")
    assert [finding["objects"][0]["file"] for finding in found] == [str(box / "stray")]


def test_results_do_not_depend_on_the_rules_chosen(placement):
    for keep in [], ["--keep", "result.h5"]:
        results = placement.report(*keep)["results"]
        assert results
        assert placement.report(*keep, "--only", "small-io")["results"] == results
        assert placement.report(*keep, "--ignore", "unused-output")["results"] == results


def test_a_variable_that_netcdf_stores_under_another_name(box):
    box.launched(
        "produce",
        """
        import netCDF4
        with netCDF4.Dataset("grid.nc", "w") as f:
            f.createDimension("y", 512), f.createDimension("x", 512)
            f.createVariable("x", "f8", ("y", "x"))[:] = rng.random((512, 512))
        """,
    )
    assert not box.report("--keep", "grid.nc:/x", "--keep", "grid.nc:/y").findings("unused-output")
    box.launched("use", "import netCDF4\nf = netCDF4.Dataset('grid.nc')\nfor _ in range(50): f['x'][:]")
    report = box.report("--set=action.min-seconds=0", "--set=action.min-share=0")
    (code,) = (action["code"] for action in report["actions"] if action["kind"] == "read-once")
    assert code.startswith('values = f["x"]')
