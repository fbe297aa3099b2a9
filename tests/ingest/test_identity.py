"""A file or a dataset stays itself under any name, and a new one under an old name is new."""

import os
import shutil

from steps import BYTES, READ, WRITE


def test_links_and_untraced_moves_lead_to_one_file(box):
    box.traced("make", WRITE, "a.h5", "x")
    os.link(box / "a.h5", box / "hard.h5")
    (box / "soft.h5").symlink_to("a.h5")
    box.traced("hard", READ, "hard.h5", "x")
    box.traced("soft", READ, "soft.h5", "x")
    (box / "a.h5").rename(box / "moved.h5")
    box.traced("moved", READ, "moved.h5", "x")
    report = box.report()
    assert report.edges == {("make", "hard"), ("make", "soft"), ("make", "moved")}
    assert {access["file"] for access in report["accesses"]} == {str(box / "moved.h5")}


def test_files_that_swap_names_keep_their_writers(box):
    box.traced("first", WRITE, "a.h5", "x")
    box.traced("second", WRITE, "b.h5", "x")
    for old, new in (("a.h5", "c.h5"), ("b.h5", "a.h5"), ("c.h5", "b.h5")):
        (box / old).rename(box / new)
    box.traced("read a", READ, "a.h5", "x")
    box.traced("read b", READ, "b.h5", "x")
    report = box.report()
    assert report.edges == {("second", "read a"), ("first", "read b")}
    assert report.findings("unused-output") == []


def test_a_copy_that_keeps_name_and_time_is_followed(box):
    box.traced("make", WRITE, "a.h5", "x")
    (box / "staged").mkdir()
    shutil.copy2(box / "a.h5", box / "staged/a.h5")
    box.traced("use", READ, "staged/a.h5", "x")
    assert box.report().edges == {("make", "use")}


def test_a_traced_rename_of_a_folder_moves_its_files(box):
    (box / "work").mkdir()
    box.launched("make", WRITE, "work/a.h5", "x")
    box.launched("publish", ["mv", "work", "done"])
    assert {access["file"] for access in box.report()["accesses"]} == {str(box / "done/a.h5")}


def test_an_untraced_replacement_is_not_credited_to_the_old_writer(box):
    box.traced("make", WRITE, "a.h5", "x")
    box.run(WRITE, "new.h5", "y", "x")
    (box / "new.h5").replace(box / "a.h5")
    box.traced("use", READ, "a.h5", "x")
    report = box.report()
    assert report.edges == set()
    assert report.verdicts("unused-output") == {"a.h5:/x": "note possible"}


def test_a_dataset_made_again_is_another(box):
    box.traced("first", WRITE, "a.h5", "x")
    box.traced("second", 'f = h5py.File("a.h5", "r+"); del f["x"]; f["x"] = rng.random((128, 128))')
    box.traced("use", READ, "a.h5", "x")
    report = box.report()
    assert report.edges == {("second", "use")}
    assert [finding["tasks"] for finding in report.findings("unused-output")] == [["first#1"]]


def test_a_dataset_keeps_its_writers_name_through_moves_and_links(box):
    box.traced(
        "make",
        """
        with h5py.File("a.h5", "w") as f:
            f["draft/x"] = rng.random((128, 128))
            f.move("draft", "final")
            f["hard"], f["soft"] = f["final/x"], h5py.SoftLink("/final/x")
            f.attrs["reference"] = f["final/x"].ref
        """,
    )
    box.traced("use", 'f = h5py.File("a.h5"); f["hard"][...], f["soft"][...], f[f.attrs["reference"]][...]')
    assert box.report().total("bytes_read", "use", "a.h5:/final/x") == 3 * BYTES


def test_attribute_values_are_a_dependency_and_a_shape_is_none(box):
    box.traced(
        "make",
        """
        import netCDF4
        with netCDF4.Dataset("a.nc", "w") as f:
            f.createDimension("n", 10)
            f.createVariable("x", "f8", ("n",))[:] = 1
        h5py.File("b.h5", "w").attrs["steps"] = 12
        """,
    )
    box.traced("measure", 'import netCDF4; assert netCDF4.Dataset("a.nc")["x"].shape == (10,)')
    box.traced("configure", 'assert h5py.File("b.h5").attrs["steps"] == 12')
    assert box.report().edges == {("make", "configure")}
