"""Workflows to draw, and a reader of the graphs that come of them."""

import html
import json
import re
from graphlib import TopologicalSorter

MIB = 1 << 20

# Each task is declared within one process, which makes hundreds of them quickly.
PRELUDE = """
import dayu
MIB = 1 << 20
def values(size=MIB // 4): return rng.random(size // 8)
"""

PIPELINE = """
for part in range(3):
    with dayu.task("simulate"), h5py.File(f"part{part}.h5", "w") as f:
        f["x"], f["spare"] = values(MIB), values()
with dayu.task("scale"), h5py.File("part0.h5", "r+") as f:
    f["x"][...] = f["x"][...] * 2
    f["x"][:10]
with dayu.task("reduce"), h5py.File("result.h5", "w") as result:
    total = 0
    for part in range(3):
        with h5py.File(f"part{part}.h5") as f:
            total = total + f["x"][...]
            f["spare"].shape
    result["total"] = total
with dayu.task("plot"), h5py.File("result.h5") as f:
    f["total"][: MIB // 16]
    f["total"][: MIB // 32]
with dayu.task("list"), h5py.File("result.h5") as f:
    list(f)
"""

OVERWRITTEN = """
with dayu.task("first"), h5py.File("state.h5", "w") as f:
    f["x"] = values(4 * MIB)
with dayu.task("reader"), h5py.File("state.h5") as f, h5py.File("result.h5", "w") as result:
    result["sum"] = f["x"][...].sum()
with dayu.task("second"), h5py.File("state.h5", "r+") as f:
    f["x"][...] = values(4 * MIB)
"""

WIDE = """
for part in range(int(sys.argv[1])):
    with dayu.task("simulate"), h5py.File(f"part{part}.h5", "w") as f:
        f["x"], f["y"] = values(800), values(800)
with dayu.task("reduce"):
    for part in range(int(sys.argv[1])):
        with h5py.File(f"part{part}.h5") as f:
            f["x"][...]
"""


def trace(box, code, *arguments):
    box.launched("driver", PRELUDE + code, *arguments, flags=["--no-posix"])
    return box


class Drawing:
    """The DOT of `graph`, as Graphviz reads it. Making one checks that it is acyclic."""

    def __init__(self, box, *flags):
        box.analyze("graph", box.trace, "--output", "graph.dot", *flags)
        graph = json.loads(box.run(["dot", "-Tdot_json", "graph.dot"]).stdout)
        objects = {item["_gvid"]: item for item in graph.get("objects", [])}
        for item in objects.values():
            item["lines"] = [html.unescape(line) for line in re.findall(r">([^<>]*[^<> ])</", item["label"])]
            item["title"] = item["lines"][0]
        self.nodes = [item for item in objects.values() if "nodes" not in item]
        for frame in objects.values():
            for number in frame.get("nodes", []):
                objects[number]["frame"] = " ".join(frame["lines"])
        self.edges = graph.get("edges", [])
        order = TopologicalSorter()
        for edge in self.edges:
            edge["ends"] = (self.name(objects[edge["tail"]]), self.name(objects[edge["head"]]))
            order.add(edge["head"], edge["tail"])
        order.prepare()

    @staticmethod
    def name(node):
        """ "scale", "part0.h5 v2" or "part0.h5 v2:/x"."""
        if "frame" in node:
            return f"{node['frame']}:{node['title']}"
        return " ".join([node["title"], *re.findall(r"\bv\d+\b", " ".join(node["lines"][1:2]))])

    def of_kind(self, kind):
        return [node for node in self.nodes if node["kind"] == kind]

    def names(self, kind):
        return sorted(map(self.name, self.of_kind(kind)))

    def edge(self, tail, head):
        (edge,) = (edge for edge in self.edges if edge["ends"] == (tail, head))
        return edge
