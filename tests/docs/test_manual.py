"""The commands of the README and the tutorial work as written, and every link leads somewhere."""

import json
import re

import pytest
from sandbox import SOURCE

PAGES = [
    SOURCE / "README.md",
    *sorted(SOURCE.glob("docs/*.md")),
    *sorted(SOURCE.glob("examples/*/README.md")),
]


def shell_blocks(page):
    return re.findall(r"^```sh\n(.*?)^```", (SOURCE / page).read_text(), re.MULTILINE | re.DOTALL)


def run_script(box, script):
    return box.run(["bash", "-euc", script], HOME=box.folder).stdout


def titles(text):
    return re.findall(r"^\d\. (.*?)(?::|$)", text, re.MULTILINE)


def test_the_tutorial(box):
    page = (SOURCE / "docs/tutorial.md").read_text()
    shown = run_script(box, "".join(shell_blocks("docs/tutorial.md")))
    assert sorted(titles(shown)) == sorted(titles(page)) != []
    resolved = re.findall(r"^Resolved +(.*?):", page, re.MULTILINE)
    assert resolved and set(resolved) <= set(re.findall(r"^Resolved +(.*?):", shown, re.MULTILINE))
    written = []
    for trace in ("dayu-trace", "after"):
        box.trace = box / trace
        written.append(box.report()["summary"]["bytes_written"])
    assert round(written[0] / written[1], 2) == 6
    assert (box / "flow.svg").stat().st_size and (box / "report.html").stat().st_size


def test_the_readme(box):
    *uses, set_up = shell_blocks("README.md")
    # Building here would change the installation under the other tests. CI runs these targets.
    for line in set_up.splitlines():
        assert line.startswith("make ")
        box.run(["bash", "-c", line.replace("make", f"make --dry-run -C '{SOURCE}'", 1)])
    run_script(box, shell_blocks("docs/tutorial.md")[0])
    shown = run_script(box, "".join(uses))
    assert sorted(titles(shown)) == sorted(titles((SOURCE / "README.md").read_text())) != []
    box.trace = box / "tuned"
    assert box.report()["tuning"]["cached"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(SOURCE)))
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page_and_the_manual_every_rule_and_command(box):
    readme = (SOURCE / "README.md").read_text()
    assert [page.name for page in SOURCE.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
    rules = {rule["name"] for rule in json.loads(box.analyze("rules", "--format", "json").stdout)["rules"]}
    assert rules <= anchors(SOURCE / "docs/findings.md")
    commands = re.findall(r"^  ([a-z]+) ", box.analyze("--help").stdout, re.MULTILINE)
    assert set(commands) <= anchors(SOURCE / "docs/commands.md")
