"""Under an HDF5 from before 1.14, the plugin warns once and stands aside."""

import os
from pathlib import Path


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
