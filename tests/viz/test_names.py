"""Whatever a task, file or dataset is called, its name stays text."""

import csv
import io
import json
import os
from xml.etree import ElementTree

import pytest
from drawings import trace
from sandbox import Sandbox

# Each name, and how it reads on one line.
NAMES = {
    '=1+1 "é" <b>&amp; {a|b} \\N': '=1+1 "é" <b>&amp; {a|b} \\N',
    "@<img src=x onerror=alert(1)><!--": "@<img src=x onerror=alert(1)><!--",
    "+two\nlines, 'quoted' ]]> &#10;\\": "+two\\x0alines, 'quoted' ]]> &#10;\\",
    "-大禹 данные %s \\G\\\\": "-大禹 данные %s \\G\\\\",
    "bad\udcff\x01": "bad\\xff\\x01",
}
SCRIPT = "</script><script>alert(1)</script>"

WORKFLOW = """
*names, script = sys.argv[1:]
for name in names:
    with dayu.task(name), h5py.File(name, "w") as f:
        f[os.fsencode(name)] = values()
        f[script] = values()
with dayu.task(script):
    for name in names:
        h5py.File(name)[os.fsencode(name)][...]
"""


def valid(name):
    return os.fsencode(name).decode(errors="backslashreplace")


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return trace(Sandbox(tmp_path_factory.mktemp("awkward")), WORKFLOW, *NAMES, SCRIPT)


@pytest.mark.parametrize("through_dot", [False, True])
def test_svg(awkward, through_dot):
    awkward.analyze("graph", awkward.trace, "--output", "flow.dot" if through_dot else "flow.svg")
    if through_dot:
        assert not awkward.run(["dot", "-Tsvg", "flow.dot", "-o", "flow.svg"]).stderr
    elements = list(ElementTree.parse(awkward / "flow.svg").iter())
    texts = [element.text for element in elements]
    tooltips = "\n".join(element.get("{http://www.w3.org/1999/xlink}title", "") for element in elements)
    for shown in NAMES.values():
        assert texts.count(shown) == 2 and f"/{shown}" in texts
        assert f"Dataset: /{shown}\n" in tooltips


@pytest.mark.parametrize("suffix", ["png", "pdf"])
def test_other_pictures(awkward, suffix):
    assert not awkward.analyze(
        "graph", awkward.trace, "--level", "address", "--output", f"flow.{suffix}"
    ).stderr
    assert (awkward / f"flow.{suffix}").stat().st_size > 5000


def test_csv(awkward):
    rows = list(csv.DictReader(io.StringIO(awkward.analyze("io", awkward.trace).stdout)))
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())
    assert {row["task"].removeprefix("'") for row in rows} == {
        f"{valid(name)}#1" for name in [*NAMES, SCRIPT]
    }


def test_json(awkward):
    assert {row["dataset"] for row in awkward.requests()} >= {f"/{valid(name)}" for name in NAMES}
    events = json.loads(awkward.analyze("timeline", awkward.trace).stdout)["traceEvents"]
    assert {event["name"] for event in events} >= {valid(name) for name in NAMES}


def test_a_name_can_be_given_as_it_is(awkward):
    for name in NAMES:
        assert "kind=task" in awkward.analyze("graph", awkward.trace, f"--focus={name}").stdout


def test_html(awkward, browser):
    awkward.analyze("report", awkward.trace, "--output", "report.html")
    assert "<script>alert" not in (awkward / "report.html").read_text()
    browser.open(awkward / "report.html")
    browser.click(".headline")
    for tab in ("graph", "timeline", "map", "files", "datasets", "steps"):
        browser.click(f"#tab-{tab}")
    assert set(browser.rows("#steps")) >= {*NAMES.values(), SCRIPT}
    for shown in [*NAMES.values(), SCRIPT]:
        browser.click("#steps td a", shown)
        browser.reload()
        assert browser.texts("#details h3") == [shown]
    assert not browser.texts("img") and not any("&amp;" in text for text in browser.texts("b"))
