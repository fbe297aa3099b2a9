"""An HDF5 that cannot load the connector gives the same answer, from the offsets that it moves."""

import pytest
from old_hdf5 import system_flags
from survey import JOBS, PROGRAMS, named_answer

SHELL = ["sh", "-c", "; ".join(f"./survey {job}" for job in JOBS)]


@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
@pytest.mark.parametrize("command", [SHELL, ["./survey"]], ids=["programs", "one process"])
def test_c(box, static, command):
    box.run(["cc", "-g", "-O1", PROGRAMS / "survey.c", "-o", "survey", *system_flags(static)])
    assert box.run(["dayu-run", "--dir", box.trace, *command]).stderr.count("\n") <= 1
    named_answer(box)


@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
def test_fortran(box, static):
    flags = system_flags(static, fortran=True)
    box.run(["/usr/bin/gfortran", "-g", "-O1", PROGRAMS / "survey.f90", "-o", "survey", *flags])
    box.run(["dayu-run", "--dir", box.trace, "./survey"])
    named_answer(box)
