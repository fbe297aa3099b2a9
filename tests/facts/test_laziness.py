"""A costly fact is worked out only when something asks for it."""

import shutil

import pytest


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_only_the_rules_on_copies_open_the_data_files(box):
    box.traced("write", 'h5py.File("a.h5", "w")["x"] = rng.random(200_000)')
    box.traced("copy", 'h5py.File("b.h5", "w")["x"] = h5py.File("a.h5")["x"][...]')

    def opened(rule):
        watch = ["strace", "-f", "-e", "trace=openat", "dayu-analyze", "report", box.trace]
        return box.run(watch, "--only", rule).stderr

    assert "b.h5" in opened("redundant-copy")
    assert "b.h5" not in opened("small-io")
