"""Times the graphs, the HTML report and the timeline of a large workflow, and gives their sizes.

Usage: DAYU_PREFIX=build/prefix .env/bin/python bench/views.py [TASKS [FOLDER]]
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/support"))

from browser import CHROMIUM, Browser
from drawings import trace
from sandbox import Sandbox

# Half the tasks write ten datasets each, and the other half read seven of those and write ten more.
WORKFLOW = """
data = values(800)
def write(name):
    with h5py.File(name, "w") as f:
        for letter in "abcdefghij":
            f["field_" + letter] = data + rng.random()
parts = range(int(sys.argv[1]) // 2)
for part in parts:
    with dayu.task("simulate"):
        write(f"raw{part}.h5")
for part in parts:
    with dayu.task("analyze"), h5py.File(f"raw{part}.h5") as f:
        for letter in "abcdefg":
            f["field_" + letter][...]
        write(f"result{part}.h5")
"""

OUTPUTS = {
    "report.json": ["report"],
    "report.html": ["report"],
    "dataset.svg": ["graph"],
    "address.svg": ["graph", "--level", "address"],
    "timeline.json": ["timeline"],
    "requests.csv": ["io"],
}


def timed(label, action, *arguments):
    began = time.perf_counter()
    action(*arguments)
    print(f"{label:24} {time.perf_counter() - began:6.2f} s", end="")


def measure_page(page):
    with tempfile.TemporaryDirectory() as profile:
        browser = Browser(profile)
        steps = [
            ("open the page", browser.open, page),
            ("show the graph", browser.click, "#tab-graph"),
            ("show the timeline", browser.click, "#tab-timeline"),
            ("show the map", browser.click, "#tab-map"),
            ("show the datasets", browser.click, "#tab-datasets"),
            ("sort them by name", browser.click, "#datasets th a", "Dataset"),
            ("search", browser.type, "#search", "result77.h5"),
        ]
        for step in steps:
            timed(*step)
            print()
        browser.close()
    assert not browser.problems, browser.problems


def measure(folder, tasks):
    box = Sandbox(folder)
    if not box.trace.exists():
        trace(box, WORKFLOW, tasks)
    for name, command in OUTPUTS.items():
        timed(name, box.analyze, *command, box.trace, "--output", name)
        print(f" {(box / name).stat().st_size / 1e6:8.2f} MB")
    if CHROMIUM:
        measure_page(box / "report.html")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(sys.argv[2] if len(sys.argv) > 2 else scratch, sys.argv[1] if len(sys.argv) > 1 else 10000)
