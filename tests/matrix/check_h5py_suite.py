"""h5py's own tests end the same way, one by one, untraced, traced and tuned."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

from sandbox import Sandbox
from tuning import cures

# The tests of the S3 driver would reach for other hosts.
SUITE = ["--pyargs", "h5py", "-k", "not ros3 and not ROS3", "-p", "no:cacheprovider"]
MODES = {
    "tuned": {
        "task": "suite",
        "DAYU_TUNE": 1,
        "PYTEST_PLUGINS": "reopening",
        "PYTHONPATH": Path(__file__).parent,
    },
    "traced": {"task": "suite"},
    "untraced": {},
}


def outcomes(box, mode):
    place = Sandbox(box / mode)
    place.folder.mkdir()
    command = [sys.executable, "-m", "pytest", *SUITE, "--basetemp=temporary", "--junitxml=results.xml"]
    place.run(command, status=None, **MODES[mode])
    return {
        (case.get("classname"), case.get("name")): [
            part.tag for part in case if part.tag in ("failure", "error", "skipped")
        ]
        for case in ElementTree.parse(place / "results.xml").iter("testcase")
    }


def test_same_outcomes(box):
    with ThreadPoolExecutor(2) as pool:
        tuned, traced, untraced = pool.map(lambda mode: outcomes(box, mode), MODES)
    assert sum(not outcome for outcome in untraced.values()) > 500
    assert traced == untraced
    assert tuned == untraced
    for place in Sandbox(box / "traced"), Sandbox(box / "tuned"):
        assert sum(count for (count,) in place.query("SELECT count(*) FROM operation")) > 1000
        assert place.query("SELECT text FROM event WHERE kind = 9") == []
    assert cures(Sandbox(box / "tuned"))["opening"] > 20
