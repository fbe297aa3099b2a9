"""h5py's own tests end the same way, one by one, traced and untraced."""

import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

from sandbox import Sandbox

# The tests of the S3 driver would reach for other hosts.
SUITE = ["--pyargs", "h5py", "-k", "not ros3 and not ROS3", "-p", "no:cacheprovider"]


def outcomes(box, task):
    place = Sandbox(box / (task or "untraced"))
    place.folder.mkdir()
    place.trace = box.trace
    command = [sys.executable, "-m", "pytest", *SUITE, "--basetemp=temporary", "--junitxml=results.xml"]
    place.run(command, task=task, status=None)
    return {
        (case.get("classname"), case.get("name")): [
            part.tag for part in case if part.tag in ("failure", "error", "skipped")
        ]
        for case in ElementTree.parse(place / "results.xml").iter("testcase")
    }


def test_same_outcomes(box):
    with ThreadPoolExecutor(2) as pool:
        untraced, traced = pool.map(lambda task: outcomes(box, task), [None, "suite"])
    assert sum(not outcome for outcome in untraced.values()) > 500
    assert traced == untraced
    assert sum(count for (count,) in box.query("SELECT count(*) FROM operation")) > 1000
    assert box.query("SELECT text FROM event WHERE kind = 9") == []
