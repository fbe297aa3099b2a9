"""Clicks through the report. The `browser` fixture fails on any console error or outside request."""

import pytest
from drawings import trace


@pytest.fixture(scope="module")
def report(pipeline):
    pipeline.analyze("report", pipeline.trace, "--output", "report.html")
    return pipeline / "report.html"


@pytest.fixture
def page(browser, report):
    browser.open(report)
    return browser


def lit(page):
    return sorted(page.each("#picture .node:not(.dim)", "element.querySelector('text').textContent"))


def view(page):
    return [
        float(number) for number in page.each("#picture svg", "element.getAttribute('viewBox')")[0].split()
    ]


def test_the_same_trace_gives_the_same_page(pipeline, report):
    assert pipeline.analyze("report", pipeline.trace, "--format", "html").stdout == report.read_text()


def test_a_finding_lights_its_part_of_the_graph(page, pipeline):
    everything = lit(page)
    page.click(".headline", "/spare")
    assert lit(page) == ["/spare"] * 3 + ["simulate#1", "simulate#2", "simulate#3"]
    assert page.texts(".advice")[0] in [
        finding["advice"] for finding in pipeline.report().findings("unused-output")
    ]
    assert page.texts(".account li")
    page.click("#levels button", "File")
    assert "part1.h5" in lit(page) and "result.h5" not in lit(page)
    page.click("#levels button", "Dataset")
    page.click(".headline", "/spare")
    assert lit(page) == everything


def test_nodes_and_edges_show_their_statistics(page):
    page.click("#picture .node", "/total")
    assert {"result.h5", "f8", "contiguous"} <= set(page.texts("#details dd"))
    page.click("#picture .edge text", "768 KiB")
    assert page.texts("#details h3") == ["/total → plot"]
    assert "768 KiB in 2 calls" in page.texts("#details dd")


def test_pan_zoom_and_levels(page):
    fitted = view(page)
    x, y = page.centre("#picture")
    page.mouse("mouseWheel", x, y, deltaX=0, deltaY=-200)
    page.settle()
    zoomed = view(page)
    assert zoomed[2] < fitted[2]
    page.mouse("mousePressed", x, y, button="left", clickCount=1)
    page.mouse("mouseMoved", x + 90, y, button="left", buttons=1)
    page.mouse("mouseReleased", x + 90, y, button="left", clickCount=1)
    assert view(page)[0] < zoomed[0]
    page.click("#graph-zoom button", "Fit")
    assert view(page) == fitted
    page.click("#levels button", "Address")
    folded = lit(page)
    page.click("#unfold")
    assert "metadata" in folded and len(lit(page)) > len(folded)


def test_the_address_map_counts_bytes(page):
    page.click("#tab-map")
    page.type("#map-filter", "result")
    rows = page.each("#owners tbody tr", "[...element.cells].map(cell => cell.textContent)")
    assert rows[0] == ["/total", "1.0 MiB", "1.0 MiB", "512 KiB", "256 KiB", "512 KiB"]
    assert "Metadata" in [row[0] for row in rows]
    page.mouse("mouseMoved", *page.centre("#strip"))
    assert page.texts("#map-status")[0].startswith("/total: bytes")


def test_tables_sort_filter_and_lead_to_the_graph(page):
    page.click("#tab-tasks")
    page.click("#tasks th button", "Read")
    assert page.texts("#tasks td:first-child")[:3] == ["reduce", "scale", "plot"]
    page.click("#tasks th button", "Read")
    assert page.texts("#tasks td:first-child")[-1] == "reduce"
    page.click("#tab-datasets")
    page.type("#datasets input", "result")
    page.click("#datasets td .link")
    assert page.texts("#details h3") == ["/total"]


def test_the_keyboard_alone_will_do(page):
    page.press("Tab")
    page.press("Enter")
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    page.press("Tab")
    page.press("Enter")
    assert page.texts(".advice")
    while page.evaluate("document.activeElement.role") != "tab":
        page.press("Tab")
    page.press("ArrowRight")
    while page.evaluate("document.activeElement.id") != "lanes":
        page.press("Tab")
    for key in ("+", "ArrowRight", "ArrowDown", "ArrowDown", "Enter"):
        page.press(key)
    assert page.texts("#details h3") == [page.texts("#timeline-status")[0].split(":")[0]]


def test_dark_follows_the_system(browser, report):
    colours = []
    for scheme in ("light", "dark"):
        browser.open(report, scheme)
        colours += browser.each(
            "body, #picture .graph > polygon:first-of-type",
            "getComputedStyle(element).fill + getComputedStyle(element).backgroundColor",
        )
    assert len(set(colours)) == 4


def test_a_large_report_finds_a_task_inside_its_fold(browser, wide):
    wide.analyze("report", wide.trace, "--output", "report.html")
    browser.open(wide / "report.html")
    browser.type("#search", "simulate#271")
    assert lit(browser) == ["simulate"]
    browser.press("Enter")
    assert "300 tasks" in browser.texts("#details .hint")[0]
    browser.click("#tab-timeline")
    browser.click("#critical-only")
    browser.click("#tab-datasets")
    browser.click("#datasets .more")
    assert len(browser.texts("#datasets tbody tr")) == 400


def test_a_fragmented_file_keeps_exact_totals(browser, box):
    fragments = """
with dayu.task("write"), h5py.File("rows.h5", "w", rdcc_nbytes=0) as f:
    f.create_dataset("x", data=rng.random((8192, 16)), chunks=(1, 16))
with dayu.task("read"), h5py.File("rows.h5") as f:
    f["x"][::2]
"""
    trace(box, fragments).analyze("report", box.trace, "--output", "report.html")
    browser.open(box / "report.html")
    browser.click("#tab-map")
    assert "slices" in browser.texts("#map-status")[0]
    assert browser.texts("#owners tr:first-child td") == [
        "/x",
        "1.0 MiB",
        "1.0 MiB",
        "512 KiB",
        "0 B",
        "512 KiB",
    ]
