"""What is chosen comes into sight, in whichever view is open."""

import pytest
from pages import facts, lit, scale


def choose(page, reports, rule, name):
    """Clicks the finding in the side panel."""
    number = reports.finding(rule, name).partition("=")[2]
    page.each("#topics details", "element.open = true")
    page.click(f"#topics [data-key='finding {number}']")


@pytest.mark.parametrize(("view", "table"), [("datasets", "#datasets"), ("timeline", "#lanes")])
def test_rows_far_down_come_into_sight(browser, crowded, view, table):
    page = browser.open(crowded.html, f"#view={view}&sort=-Dataset")
    assert "late.h5:/lost" not in page.rows(table)
    page.each(f"{table}.table, {table} .table", "element.scrollTop = 2000")
    choose(page, crowded, "unused-output", "late.h5:/lost")
    assert "late.h5:/lost" in page.in_sight(f"{table} .lit a")


def test_a_row_on_another_page_comes_into_sight(browser, folded):
    page = browser.open(folded.html, "#view=timeline&dataset=part250.h5:/y")
    assert page.in_sight("#lanes .current a") == ["part250.h5:/y"]
    page.click("#details .row a", "simulate#251")
    assert page.in_sight("#lanes .current a") == ["simulate#251"]
    page.click("#tab-files")
    assert page.in_sight("#files .lit a") == ["part250.h5"]


def test_the_timeline_gives_up_a_zoom_that_hides_the_choice(browser, crowded):
    page = browser.open(crowded.html, "#view=timeline&zoom=0,0.001")
    choose(page, crowded, "unused-output", "late.h5:/lost")
    assert all(page.each("#lanes .lit", "element.querySelector('path.write') !== null"))


def test_the_graph_can_be_read_when_it_opens_and_after_a_choice(browser, storm):
    page = browser.open(storm.html, "#view=graph")
    assert scale(page) > 0.74 and any("idfeatures" in text for text in page.in_sight("#picture .node"))
    page.click("#graph-zoom button", "Fit")
    assert scale(page) < 0.5
    choose(page, storm, "scattered-datasets", "mcs_series.nc")
    assert scale(page) > 0.74
    assert any("mapfeature" in text for text in page.in_sight("#picture .node:not(.dim)"))


def test_the_map_turns_to_the_file(browser, crowded):
    page = browser.open(crowded.html, "#view=map&file=many.h5")
    choose(page, crowded, "unused-output", "late.h5:/lost")
    assert page.texts("#map-file :checked") == ["late.h5"]
    assert page.in_sight("#owners .lit a") == ["/lost"]


def test_a_finding_lights_its_part_of_the_graph(browser, small):
    page = browser.open(small.html, "#view=graph&unfold=1")
    everything = lit(page)
    page.click("#topics .headline", "/spare")
    assert lit(page) == ["/spare"] * 3 + ["simulate#1", "simulate#2", "simulate#3"]
    assert page.texts("#topics .advice")[0] in [f["advice"] for f in small.json.findings("unused-output")]
    page.click("#levels a", "Files")
    assert "part1.h5" in lit(page) and "result.h5" not in lit(page)
    page.click("#levels a", "Datasets")
    page.click("#topics .headline", "/spare")
    assert lit(page) == everything


def test_nodes_and_edges_show_their_figures(browser, small):
    page = browser.open(small.html, "#view=graph", size=(1900, 900))
    page.click("#picture .node", "/total")
    assert {"Type": "f8", "Layout": "contiguous"}.items() <= facts(page).items()
    page.click("#picture .edge text", "768 KiB")
    assert page.texts("#details h3") == ["/total → plot"]
    assert facts(page)["Moved"] == "768 KiB in 2 calls"


def test_the_graph_pans_zooms_and_unfolds(browser, small):
    def left():
        return page.each("#picture .node", "element.getBoundingClientRect().x")[0]

    page = browser.open(small.html, "#view=graph")
    before = scale(page)
    x, y = page.centre("#picture")
    page.mouse("mouseWheel", x, y, deltaX=0, deltaY=-200)
    page.settle()
    assert scale(page) > before
    before = left()
    page.mouse("mousePressed", x, y, button="left", clickCount=1)
    page.mouse("mouseMoved", x + 90, y, button="left", buttons=1)
    page.mouse("mouseReleased", x + 90, y, button="left", clickCount=1)
    assert left() == pytest.approx(before + 90, abs=1)
    page.click("#graph-zoom button", "Fit")
    assert len(page.in_sight("#picture .node")) == len(lit(page))
    page.click("#levels a", "Addresses")
    folded = lit(page)
    page.click("#unfold")
    assert "metadata" in folded and len(lit(page)) > len(folded)


def test_a_step_without_edges_leaves_the_ribbons_in_place(browser, slow):
    def sides(selector, text):
        found = page.each(selector, "[element.textContent, element.getBoundingClientRect().toJSON()]")
        return next((box["left"], box["right"]) for words, box in found if text in words)

    page = browser.open(slow.html, "#view=graph")
    assert "broken" in lit(page)
    between = sides("#picture .node", "/x")[1], sides("#picture .node", "bands")[0]
    assert sides("#picture .edge", "1000 KiB") == pytest.approx(between, abs=10)
