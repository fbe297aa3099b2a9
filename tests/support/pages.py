"""The HTML report of a trace beside its JSON report, and what tests read off the page."""

import re

UNITS = {"": 1, "B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "µs": 1e-6, "ms": 1e-3, "s": 1, "%": 0.01}


class Reports:
    def __init__(self, box):
        box.analyze("report", box.trace, "--output", "report.html")
        self.box, self.html, self.json = box, box / "report.html", box.report()

    def name(self, item):
        """What the page calls an object of the JSON report."""
        path = item["file"].removeprefix(f"{self.box.folder}/")
        return f"{path}:{item['dataset']}" if item["dataset"] else path

    def finding(self, rule, name):
        """The address of the rule's finding on that object."""
        for number, finding in enumerate(self.json["findings"], 1):
            if finding["rule"] == rule and name in map(self.name, finding["objects"]):
                return f"#finding={number}"
        raise LookupError(f"no {rule} on {name}")


def says(text, value):
    """Whether the first figure in the text is the value, rounded to the digits that it shows."""
    digits, unit = re.search(r"(\d[\d,.]*) ?(%|[KMG]iB|B\b|[µm]?s\b|)", text).groups()
    shown = float(digits.replace(",", ""))
    slack = 0 if not unit else 0.05 if shown < 100 and unit != "%" else 0.5
    return abs(shown - value / UNITS[unit]) <= slack + 1e-5


def facts(page, selector="#details"):
    return dict(zip(page.texts(f"{selector} dt"), page.texts(f"{selector} dd"), strict=True))


def listed(page, title):
    """The names under each such heading of the side panel."""
    parts = page.each(
        "#details .part",
        "[element.firstChild.textContent, [...element.querySelectorAll('a')].map(a => a.textContent)]",
    )
    return [names for heading, names in parts if heading == title]


def lit(page):
    return sorted(page.each("#picture .node:not(.dim)", "element.querySelector('text').textContent"))


def scale(page):
    """Pixels to a point of the graph, whose titles have 13 points."""
    return page.each("#picture svg", "element.getScreenCTM().a")[0]
