"""The page is printed to a PDF, which Poppler reads back."""

import re
import shutil

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="printing was not tried: no pdftotext")


def squeezed(text):
    return re.sub(r"[\s`]", "", text)


def printed_text(page, box):
    page.print(box / "page.pdf")
    return squeezed(box.run(["pdftotext", "-raw", "page.pdf", "-"]).stdout)


def pixels(box):
    """Of each sheet, as rows of RGB."""
    box.run(["pdftoppm", "-r", "50", "page.pdf", "sheet"])
    sheets = [path.read_bytes().split(b"\n", 3)[3] for path in sorted(box.folder.glob("sheet*.ppm"))]
    return [np.frombuffer(sheet, "u1").reshape(-1, 3).astype(int) for sheet in sheets]


@pytest.mark.parametrize(("view", "ending"), [("datasets", "32KiB1"), ("timeline", ""), ("map", "32KiB")])
def test_tables_and_the_timeline_are_whole(browser, crowded, box, view, ending):
    page = browser.open(crowded.html, f"#view={view}&file=many.h5")
    text = printed_text(page, box)
    assert all(f"/d{number:03}" in text for number in range(260))
    assert re.search(rf"/d259[^/]*{ending}", text)
    assert page.in_sight(".pager") and not page.in_sight("#verdict"), "the screen is as it was"


def test_all_advice_is_there_whatever_is_chosen(browser, slow, box):
    page = browser.open(slow.html, "#view=graph&finding=1")
    text = printed_text(page, box)
    advice = [spot["advice"] for spot in slow.json["blind_spots"]]
    advice += [line for action in slow.json["actions"] for line in action["change"].splitlines()]
    advice += [finding["advice"] for finding in slow.json["findings"]]
    assert len(advice) > 4 and [words for words in advice if squeezed(words) not in text] == []


def test_dark_prints_as_light_does_with_the_colours_of_the_key(browser, small, box):
    prints = []
    for scheme in "light", "dark":
        page = browser.open(small.html, "#view=map&file=part1.h5", scheme)
        prints.append([page.each("body", "getComputedStyle(element).color")])
        page.print(box / "page.pdf")
        prints[-1].append(np.concatenate(pixels(box)))
    (light_ink, light), (dark_ink, dark) = prints
    assert light_ink != dark_ink and np.array_equal(light, dark)
    # Nothing in this file was written over, so only the key has that colour.
    rewritten = [0xD9, 0x69, 0x2A]
    assert (abs(pixels(box)[-1] - rewritten).max(axis=1) <= 2).sum() >= 12
