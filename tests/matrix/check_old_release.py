"""Under HDF5 1.12 the plugin stands aside: with one warning, unless dayu-run sees the offsets."""

import os
from pathlib import Path

import pytest
from survey import PROGRAMS, named_answer


def test_program_runs_as_if_untraced(box):
    tools = Path(os.environ["DAYU_TEST_OLD_HDF5"]) / "bin"
    box.run('h5py.File("f.h5", "w")["x"] = np.arange(9)')
    done = box.traced("task", [tools / "h5dump", "f.h5"])
    assert done.stdout == box.run([tools / "h5dump", "f.h5"]).stdout
    (warning,) = done.stderr.splitlines()
    assert "1.12" in warning and "not traced" in warning
    assert box.query("SELECT lossy FROM process") == [(1,)]

    box.traced("task", [tools / "h5repack", "f.h5", "copy.h5"])
    box.run(["h5diff", "f.h5", "copy.h5"])


@pytest.mark.parametrize(
    ("source", "compiler", "flags"), [("survey.c", "cc", []), ("survey.f90", "gfortran", ["-lhdf5_fortran"])]
)
def test_the_launcher_gets_the_known_answer(box, source, compiler, flags):
    libraries = os.environ["DAYU_TEST_OLD_HDF5"]
    program = box.compile(PROGRAMS / source, "-g", *flags, libraries=libraries, compiler=compiler)
    assert "not traced" not in box.run(["dayu-run", "--dir", box.trace, program]).stderr
    assert {finding["seen_by"] for finding in named_answer(box).findings("unused-output")} == {"offsets"}
