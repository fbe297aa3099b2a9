"""The README's picture is the one that `make demo` draws.

No two runs take the same time, so the colours of bandwidth, the order of the actions and whether a
small one pays are left aside. To renew it: make demo && cp build/demo/graph.svg docs/demo.svg
"""

import re
from collections import defaultdict
from xml.etree import ElementTree

from sandbox import SOURCE

SVG = "{http://www.w3.org/2000/svg}"


def lines(group):
    return [text.text for text in group.iter(f"{SVG}text")]


def first_fact(group):
    """The first line of its tooltip: the file, the steps, or what an edge moved."""
    fact = next(group.iter(f"{SVG}a")).get("{http://www.w3.org/1999/xlink}title").splitlines()[0]
    # Simulations that run side by side are listed in the order in which they began.
    return re.sub(r"sim\d+", "sim*", fact)


class Picture:
    def __init__(self, path):
        graph = ElementTree.parse(path).find(f"{SVG}g")
        self.legend = [text.text for text in graph.findall(f"{SVG}text")]
        self.frames = sorted(map(lines, graph.findall(f"{SVG}g[@class='cluster']")))
        self.marks = defaultdict(set)
        nodes = {}
        for group in graph.findall(f"{SVG}g[@class='node']"):
            node = (first_fact(group), *(line for line in lines(group) if not line.startswith("▲")))
            nodes[group.get("id")] = node
            for mark in set(lines(group)) - set(node):
                self.marks[mark.split()[-1]].add(node)
        self.nodes = sorted(nodes.values())
        self.edges = sorted(
            (*map(nodes.get, group.findtext(f"{SVG}title").split("->")), first_fact(group))
            for group in graph.findall(f"{SVG}g[@class='edge']")
        )


def test_the_picture_is_the_one_that_the_demo_draws(box):
    assert "](docs/demo.svg)" in (SOURCE / "README.md").read_text()
    assert 'examples/deepdrivemd/demo.sh "$(BUILD)/demo"\n' in (SOURCE / "Makefile").read_text()
    box.run([SOURCE / "examples/deepdrivemd/demo.sh", "demo"])
    drawn, shown = Picture(box / "demo/graph.svg"), Picture(SOURCE / "docs/demo.svg")
    for part in "legend", "frames", "nodes", "edges":
        assert getattr(shown, part) == getattr(drawn, part) != []
    for kind in {"remove-step"} | (shown.marks.keys() & drawn.marks.keys()):
        assert shown.marks[kind] == drawn.marks[kind] != set()
