"""A name leads to that one step, file or dataset, even where the graph folds it with others."""

import pytest
from pages import facts, listed, lit, says

READERS = ["tracksingle", "gettracks", "trackstats", "matchpf", "mapfeature"]


@pytest.mark.parametrize(
    "query",
    ["cloudid_13.nc:/cloud", " cloudid_13.nc:/cloud ", "CloudID_13.nc: cloud", "{}/cloudid_13.nc:/cloud"],
)
def test_a_dataset_shows_its_writer_and_readers(browser, storm, query):
    page = browser.open(storm.html)
    page.type("#search", query.format(storm.box.folder))
    assert page.in_sight("#details h3") == ["cloudid_13.nc:/cloud"]
    assert listed(page, "Written by") == [["idfeatures"]] and listed(page, "Read by") == [READERS]
    read = sum(storm.json.total("bytes_read", task, "cloudid_13.nc:/cloud") for task in READERS)
    assert says(facts(page)["Read"], read)
    assert lit(page) == sorted(["/cloud", "idfeatures", *READERS])
    assert "with 13 more" in page.texts("#graph-status")[0]


def test_typing_letter_by_letter_is_one_move(browser, storm):
    page = browser.open(storm.html)
    page.click("#search")
    for letter in "gettracks ":
        page.press(letter)
    assert page.texts("#details h3") == ["gettracks"]
    page.travel(-1)
    assert page.in_sight("#verdict > p")


def test_enter_goes_through_the_matches_and_a_miss_is_named(browser, small):
    page = browser.open(small.html)
    page.type("#search", "part*:/spare")
    seen = set()
    for _ in range(3):
        page.press("Enter")
        seen |= set(page.texts("#details h3"))
    assert seen == {f"part{part}.h5:/spare" for part in range(3)}
    page.type("#search", "zzz")
    assert "No step, file or dataset" in page.in_sight("#matches p")[0]


def assert_is_one_step(page, name):
    assert page.in_sight("#details h3") == [name]
    assert facts(page)["Written"] == "1.6 KiB in 2 calls"
    part = int(name.partition("#")[2]) - 1
    assert sorted(*listed(page, "Writes")) == [f"part{part}.h5:/x", f"part{part}.h5:/y"]


def test_one_step_of_a_folded_stage_has_its_own_figures(browser, folded):
    page = browser.open(folded.html, "#view=graph")
    page.click("#picture .node", "simulate")
    assert facts(page)["Wrote"] == "469 KiB in 600 calls"
    page.click("#details .row a", "simulate#")
    assert_is_one_step(page, page.texts("#details h3")[0])
    page.type("#search", "simulate#271")
    assert_is_one_step(page, "simulate#271")
    for view, table in ("steps", "#steps"), ("timeline", "#lanes"):
        page.open(folded.html, f"#view={view}")
        page.click(f"{table} td a", "simulate#17")
        assert_is_one_step(page, "simulate#17")
