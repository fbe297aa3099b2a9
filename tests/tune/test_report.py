"""The report marks what --tune would cure, and says what it did."""

import h5py
import numpy as np
import pytest
from tuning import tuned

PLANES = "for i in range(64): h5py.File('d.h5', {mode!r})['x'][i]"


@pytest.fixture(autouse=True)
def cube(box):
    with h5py.File(box / "d.h5", "w") as file:
        values = np.random.default_rng(0).integers(0, 9, (64, 128, 128), "i2")
        file.create_dataset("x", data=values, chunks=(64, 32, 32), compression="gzip")


def text(box):
    return " ".join(box.analyze("report", box.trace).stdout.split())


@pytest.mark.parametrize(("mode", "tunable"), [("r", True), ("r+", False)])
def test_only_what_tuning_takes_on_is_marked(box, mode, tunable):
    box.launched("job", PLANES.format(mode=mode))
    report = box.report()
    assert report["actions"][0]["tunable"] == tunable == ("--tune" in text(box))
    assert report["tuning"] is None


def test_a_tuned_run_says_what_was_done(box):
    tuned(box, PLANES.format(mode="r"))
    report = box.report()
    assert [cached["dataset"] for cached in report["tuning"]["cached"]] == ["/x"]
    assert 60 <= report["tuning"]["openings_spared"] < 64
    assert not any(action["tunable"] for action in report["actions"])
    assert "It gave d.h5:/x a chunk cache of 2" in text(box)


def test_too_little_memory_is_named(box):
    tuned(box, PLANES.format(mode="r"), flags=["--tune-memory", "1MiB"])
    assert "raise --tune-memory" in text(box)


@pytest.mark.parametrize("code", ["h5py.File('d.h5')['x'][:]", "h5py.File('new.h5', 'w')['x'] = 1"])
def test_a_run_with_nothing_to_cure(box, code):
    tuned(box, code)
    assert "found nothing to cure" in text(box)
