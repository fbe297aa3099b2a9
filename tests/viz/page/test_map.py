"""The address map accounts for every byte of a file, and agrees with the findings."""

from drawings import MIB, OVERWRITTEN, trace
from pages import Reports, listed, says


def figures(row):
    return [row[title] for title in ("Bytes", "Written", "Read", "Read again", "Never read")]


def test_it_counts_bytes(browser, small):
    page = browser.open(small.html, "#view=map&file=result.h5")
    rows = page.rows("#owners")
    assert figures(rows["/total"]) == ["1 MiB", "1 MiB", "512 KiB", "256 KiB", "512 KiB"]
    assert "Metadata" in rows
    page.mouse("mouseMoved", *page.centre("#strip"))
    assert page.texts("#map-status")[0].startswith("/total: bytes")


def test_its_table_opens_at_the_top(browser, small):
    page = browser.open(small.html, "#view=map&file=part1.h5", size=(1400, 520))
    assert page.in_sight("#owners td a")[0] == "/x"


def test_no_owner_is_left_out(browser, crowded):
    page = browser.open(crowded.html, "#view=map&file=many.h5")
    rows = page.rows("#owners")
    assert page.in_sight("#owners .pager .hint") == ["Page 1 of 2"]
    (total,) = page.in_sight("#owners tfoot td:last-child")
    assert 40 * 32_768 <= float(total.removesuffix(" MiB")) * MIB < 1.5 * MIB
    assert says(rows["The whole file"]["Bytes"], (crowded.box / "many.h5").stat().st_size)
    page.click("#owners .pager a", "Next")
    rows |= page.rows("#owners")
    assert [rows[f"/d{number:03}"]["Never read"] for number in range(260)] == ["0 B"] * 220 + ["32 KiB"] * 40


def test_owners_without_room_on_the_page_are_counted(browser, box):
    owners = """
with dayu.task("write"), h5py.File("many.h5", "w") as f:
    for number in range(4200):
        f[f"d{number}"] = values(1024)
"""
    page = browser.open(Reports(trace(box, owners)).html, "#view=map")
    name, row = next(iter(page.rows("#owners").items()))
    assert name.endswith("owners that the page had no room for")
    assert row["Never read"] == f"{int(name.split()[0])} KiB"


def test_a_fragmented_file_keeps_exact_totals(browser, box):
    fragments = """
with dayu.task("write"), h5py.File("rows.h5", "w", rdcc_nbytes=0) as f:
    f.create_dataset("x", data=rng.random((8192, 16)), chunks=(1, 16))
with dayu.task("read"), h5py.File("rows.h5") as f:
    f["x"][::2]
"""
    page = browser.open(Reports(trace(box, fragments)).html, "#view=map")
    assert "slices" in page.texts("#map-note")[0]
    assert figures(page.rows("#owners")["/x"]) == ["1 MiB", "1 MiB", "512 KiB", "0 B", "512 KiB"]


def test_data_that_was_read_and_then_written_over_agrees_with_its_finding(browser, box):
    reports = Reports(trace(box, OVERWRITTEN + 'with dayu.task("plot"): h5py.File("result.h5")["sum"][()]'))
    (finding,) = reports.json.findings("unused-output", bytes=4 * MIB)
    page = browser.open(reports.html, reports.finding("unused-output", "state.h5:/x") + "&view=map")
    row = page.rows("#owners")["/x"]
    assert says(row["Never read"], finding["bytes"]) and row["Read"] == "4 MiB"

    page.click("#tab-graph")
    versions = page.each("#picture .node", "[element.textContent.includes('/x'), element.matches('.dim')]")
    assert sorted(dim for is_x, dim in versions if is_x) == [False, True]
    assert len(page.texts("#picture .edge:not(.dim)")) == 1
    page.click("#picture .node:not(.dim)", "/x")
    assert listed(page, "Written by") == [["first"], ["second"]]
    assert listed(page, "Read by") == [["reader"], []]
