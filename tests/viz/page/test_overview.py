"""What the page opens on, held against the JSON report."""

from pathlib import Path

from pages import Reports, facts, says


def test_the_same_trace_gives_the_same_page(small):
    assert small.box.analyze("report", small.box.trace, "--format", "html").stdout == small.html.read_text()


def test_blind_spots_come_first_then_actions_then_the_time(browser, slow):
    page = browser.open(slow.html)
    assert page.each("#overview > section", "element.id")[:4] == ["blind", "verdict", "actions", "hotspots"]
    (spot,) = slow.json["blind_spots"]
    assert page.in_sight("#blind p") == [spot[field].replace("`", "") for field in ("message", "advice")]
    assert page.in_sight("#actions h3")[0] == slow.json["actions"][0]["title"]
    page.click("#tab-timeline")
    assert page.in_sight("#side .blind") == ["This report has 1 blind spot."]


def test_each_action_has_its_saving_its_lines_and_its_code(browser, slow):
    page = browser.open(slow.html)
    actions = slow.json["actions"]
    assert {"batch-calls", "keep-open"} <= {action["kind"] for action in actions}
    assert page.texts("#actions h3") == [action["title"] for action in actions]
    for action in actions:
        card = f"[data-action='{action['id']}']"
        assert says(page.texts(f"{card} .gains b")[0], action["seconds"])
        assert says(page.texts(f"{card} .gains p .hint")[0], action["share"])
        sites = action["sites"]
        places = [f"{Path(site['file']).name}:{site['line']}" for site in sites]
        assert page.texts(f"{card} .site > p:first-child b") == places
        assert page.texts(f"{card} .site pre") == [site["source"] for site in sites]
        change = "\n".join(page.texts(f"{card} .advice, {card} .code pre"))
        assert change.replace("`", "") == action["change"].replace("`", "")
        assert bool(page.texts(f"{card} .tunable")) == action["tunable"]
    assert any("# one at a time" in line for line in page.texts("#actions .site pre"))
    assert page.texts("#actions .code pre")


def test_an_action_leads_to_its_finding(browser, slow):
    page = browser.open(slow.html)
    page.click("#actions .lead")
    assert page.in_sight("#findings .chosen .message") == [slow.json["actions"][0]["why"]]


def test_the_time_and_the_totals(browser, slow):
    page = browser.open(slow.html)
    hotspots, summary = slow.json["hotspots"], slow.json["summary"]
    shown = zip(page.texts(".hotspot .figure"), page.texts(".hotspot > a"), hotspots, strict=True)
    for figure, title, hotspot in shown:
        assert says(figure, hotspot["seconds"]) and title.endswith(slow.name(hotspot))
    assert "around the calls" in page.texts("#hotspots .key li")

    io, run, after = page.texts(".runs b")
    assert says(io, summary["run_io_seconds"]) and says(run, summary["run_seconds"])
    assert says(after, summary["run_seconds"] - summary["saved_seconds"])
    fields = {"Read": "bytes_read", "Written": "bytes_written"}
    for title, figure in facts(page, "#traced").items():
        assert says(figure, summary[fields.get(title, title.lower())])


def test_a_tuned_run_says_so(browser, box):
    program = 'h5py.File("a.h5", "w")["x"] = [1.0]; h5py.File("a.h5")["x"][...]'
    box.launched("both", program, flags=["--tune"])
    tuned = Reports(box)
    assert tuned.json["tuning"]["message"] in browser.open(tuned.html).texts("#traced p")


def test_a_run_without_data_has_every_view(browser, box):
    box.launched("idle", 'h5py.File("empty.h5", "w").close()')
    page = browser.open(Reports(box).html)
    assert not page.texts("#actions")
    for view in "graph", "timeline", "map", "steps", "files", "datasets":
        page.click(f"#tab-{view}")
        assert page.evaluate("document.body.dataset.view") == view
