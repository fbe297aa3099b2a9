"""The page serves a keyboard, a small window, long names and a dark theme."""

import pytest
from pages import scale


def tab_to(page, selector):
    """Returns how many stops it took, and checks that each one is in sight."""
    for stops in range(1, 60):
        page.press("Tab")
        assert page.evaluate("""{
            const box = document.activeElement.getBoundingClientRect();
            box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;
        }""")
        if page.evaluate(f"document.activeElement.matches({selector!r})"):
            return stops
    raise AssertionError(f"Tab does not reach {selector}")


def test_the_graph_is_one_stop_and_the_view_follows_the_arrows(browser, storm):
    page = browser.open(storm.html, "#view=graph")
    tab_to(page, "#picture")
    visited = set()
    for _ in page.texts("#picture .node"):
        assert len(page.in_sight("#picture .cursor")) == 1 and scale(page) > 0.74
        visited |= set(page.each("#picture .cursor", "element.id"))
        page.press("ArrowDown")
    assert visited == set(page.each("#picture .node", "element.id"))
    page.press("ArrowLeft")
    page.press("e")
    page.press("Enter")
    assert "→" in page.texts("#details h3")[0]
    assert tab_to(page, "#side a") == 1


def test_the_map_gives_its_offsets_to_the_arrows(browser, small):
    with_offset = [r for r in small.box.requests() if r["dataset"] == "/total" and r["size"] == 2**20]
    page = browser.open(small.html, "#view=map&file=result.h5")
    tab_to(page, "#strip")
    told = []
    for _ in range(8):
        page.press("ArrowRight")
        told += page.texts("#map-status")
    assert told[0].startswith("Metadata: bytes 0 to ")
    assert any(text.startswith(f"/total: bytes {with_offset[0]['offset']:,} to ") for text in told)
    assert f"to {(small.box / 'result.h5').stat().st_size - 1:,};" in told[-1]


def test_a_table_is_one_stop_and_keeps_the_focus_through_a_choice(browser, crowded):
    page = browser.open(crowded.html, "#view=timeline")
    tab_to(page, "#lanes tbody a")
    page.press("ArrowRight")
    assert page.texts("#timeline-status")[0].startswith("write wrote 40 KiB of many.h5:/d000")
    page.press("End")
    (name,) = page.in_sight(":focus")
    page.press("Enter")
    assert page.texts("#details h3") == page.in_sight(":focus") == [name]
    assert tab_to(page, "#side a") == 2


@pytest.mark.parametrize("width", [1400, 900, 400])
def test_long_names_leave_the_numbers_in_sight(browser, crowded, width):
    page = browser.open(crowded.html, size=(width, 850))
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for view in "files", "datasets":
        page.open(crowded.html, f"#view={view}&q=perturbed", size=(width, 850))
        assert page.in_sight(f"#{view} td.number") == page.texts(f"#{view} td.number") != []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_names_with_the_same_ends_look_different(browser, crowded):
    page = browser.open(crowded.html, "#view=timeline&q=temperature")
    control, perturbed = page.in_sight("#lanes td.name")
    assert "control" in control and "perturbed" in perturbed
    assert all(page.each("#lanes td.name", "element.scrollWidth <= element.clientWidth"))


def test_dark_follows_the_system(browser, small):
    colours = []
    for scheme in "light", "dark":
        colours += browser.open(small.html, "#view=graph", scheme).each(
            "body, #picture .graph > polygon:first-of-type",
            "getComputedStyle(element).fill + getComputedStyle(element).backgroundColor",
        )
    assert len(set(colours)) == 4
