"""Programs that are built against the system's HDF5, which is too old for the connector."""

import shlex
import subprocess

import pytest


def system_flags(static=False, fortran=False):
    """The compiler's flags for it. Skips the test if there is none."""
    found = subprocess.run(
        ["sh", "-c", "pkg-config --max-version=1.13 hdf5-serial && pkg-config --cflags --libs hdf5-serial"],
        capture_output=True,
        text=True,
        env={"PATH": "/usr/bin"},
    )
    if found.returncode:
        pytest.skip("needs a system HDF5 older than 1.14, such as Debian 12's libhdf5-dev")
    flags = [flag for flag in shlex.split(found.stdout) if flag != "-lhdf5"]
    names = ["hdf5_fortran"] * fortran + ["hdf5"]
    if static:
        return [*flags, *(f"-l:lib{name}.a" for name in names), "-lsz", "-lz", "-lm"]
    return flags + [f"-l{name}" for name in names]
