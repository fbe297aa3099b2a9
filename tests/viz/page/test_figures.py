"""The tables and the findings say what the JSON report says."""

from collections import Counter, defaultdict

import pytest
from pages import says


def all_rows(page, view):
    rows = page.rows(f"#{view}")
    while "Next ›" in page.texts(f"#{view} .pager a"):  # noqa: RUF001
        page.click(f"#{view} .pager a", "Next")
        rows |= page.rows(f"#{view}")
    return rows


def assert_moved(row, parts):
    assert says(row["Read"], sum(part["bytes_read"] for part in parts)), row
    assert says(row["Written"], sum(part["bytes_written"] for part in parts)), row
    assert says(row["Calls"], sum(part["reads"] + part["writes"] for part in parts)), row


@pytest.fixture(params=["small", "storm"])
def reports(request):
    return request.getfixturevalue(request.param)


def test_datasets(browser, reports):
    accesses = defaultdict(list)
    for access in reports.json["accesses"]:
        accesses[reports.name(access)].append(access)
    mentions = Counter(reports.name(item) for f in reports.json["findings"] for item in f["objects"])
    rows = all_rows(browser.open(reports.html, "#view=datasets"), "datasets")
    assert set(rows) == set(accesses)
    for name, row in rows.items():
        assert says(row["In I/O"], sum(access["seconds"] for access in accesses[name])), row
        assert says(row["Readers"], sum(access["reads"] > 0 for access in accesses[name])), row
        assert says(row["Findings"] or "0", mentions[name]), row
        assert_moved(row, accesses[name])


def test_files(browser, reports):
    accesses = defaultdict(list)
    for access in reports.json["accesses"]:
        accesses[reports.name(access | {"dataset": None})].append(access)
    rows = all_rows(browser.open(reports.html, "#view=files"), "files")
    assert set(rows) == set(accesses)
    for name, row in rows.items():
        assert says(row["Size"], (reports.box / name).stat().st_size), row
        assert_moved(row, accesses[name])


def test_steps(browser, reports):
    steps = [step for step in reports.json["steps"] if not step["incidental"]]
    page = browser.open(reports.html, "#view=steps")
    rows = dict(
        zip(page.each("#steps td a", "element.dataset.key"), page.rows("#steps").values(), strict=True)
    )
    assert len(rows) == len(steps)
    for step in steps:
        row = rows[f"step {step['id']}"]
        assert says(row["Began"], step["start"]) and says(row["Lasted"], step["end"] - step["start"]), row
        assert says(row["In I/O"], step["io_seconds"]), row
        assert_moved(row, [step])


def test_findings_come_in_the_order_of_the_json(browser, reports):
    findings = reports.json["findings"]
    page = browser.open(reports.html)
    keys = page.each("#findings .headline", "element.dataset.key")
    numbers = [int(key.removeprefix("finding ")) for key in keys]
    assert numbers[0] == 1 and numbers == sorted(numbers)
    rules, figures = page.texts("#findings .headline strong"), page.texts("#findings .headline .figure")
    for number, rule, figure in zip(numbers, rules, figures, strict=True):
        finding = findings[number - 1]
        assert rule.endswith(finding["rule"])
        savings = [finding[field] for field in ("seconds", "bytes") if finding[field] > 0]
        assert all(map(says, figure.split("·"), savings))
    page.open(reports.html, f"#finding={len(findings)}")
    assert page.in_sight("#findings .chosen .message") == [findings[-1]["message"].replace("`", "")]


def test_tables_sort_and_filter(browser, small):
    page = browser.open(small.html, "#view=steps")
    page.click("#steps th a", "Read")
    assert list(page.rows("#steps"))[:3] == ["reduce", "scale", "plot"]
    page.click("#steps th a", "Read")
    assert list(page.rows("#steps"))[-1] == "reduce"
    page.click("#tab-datasets")
    page.type("#search", "spare")
    assert sorted(page.rows("#datasets")) == [f"part{part}.h5:/spare" for part in range(3)]
