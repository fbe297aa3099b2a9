import sqlite3
from contextlib import closing

import pytest
from drawings import MIB, OVERWRITTEN, Drawing, trace

LEVELS = ["task", "file", "dataset", "address"]


def test_tasks_are_joined_by_what_they_pass(pipeline):
    graph = Drawing(pipeline, "--level", "task")
    assert {edge["ends"] for edge in graph.edges} == {
        ("simulate#1", "scale"),
        ("scale", "reduce"),
        ("simulate#2", "reduce"),
        ("simulate#3", "reduce"),
        ("reduce", "plot"),
    }
    edge = graph.edge("reduce", "plot")
    assert (int(edge["bytes"]), int(edge["calls"])) == (MIB // 2 + MIB // 4, 2)
    assert float(edge["bandwidth"]) > 0 and "estimate" not in edge


def test_an_update_in_place_makes_a_second_version(pipeline):
    graph = Drawing(pipeline)
    assert {edge["ends"] for edge in graph.edges if "scale" in edge["ends"]} == {
        ("part0.h5 v1:/x", "scale"),
        ("scale", "part0.h5 v2:/x"),
    }
    assert graph.edge("part0.h5 v2:/x", "reduce")


def test_file_edges_count_every_request(pipeline):
    graph = Drawing(pipeline, "--level", "file")
    for task, op, ends in [
        ("simulate#2", "write", ("simulate#2", "part1.h5")),
        ("plot#1", "read", ("result.h5", "plot")),
    ]:
        for kind in ("raw", "metadata"):
            rows = [
                row
                for row in pipeline.requests()
                if (row["task"], row["op"], row["kind"]) == (task, op, kind)
            ]
            assert int(graph.edge(*ends)[f"{kind}_requests"]) == len(rows) > 0
            assert int(graph.edge(*ends)[f"{kind}_bytes"]) == sum(row["size"] for row in rows)


def test_opening_is_not_drawn_as_reading(pipeline):
    assert Drawing(pipeline).edge("part1.h5:/spare", "reduce")["style"] == "dotted"
    assert Drawing(pipeline, "--level", "file").edge("result.h5", "list")["style"] == "dotted"


def test_only_actions_are_marked(pipeline):
    graph = Drawing(pipeline, "--set", "action.min-bytes=0", "--set", "action.min-seconds=1000")
    marked = [node for node in graph.of_kind("dataset") if node.get("actions")]
    assert [(node["title"], node["actions"]) for node in marked] == [("/spare", "stop-writing")] * 3
    assert all("▲ 1 stop-writing" in node["lines"] for node in marked)

    quiet = Drawing(pipeline, "--set", "action.min-seconds=1000")
    assert not any(node.get("actions") or "▲" in "".join(node["lines"]) for node in quiet.nodes)
    found = [
        node["title"] for node in quiet.of_kind("dataset") if "unused-output" in node.get("findings", "")
    ]
    assert found == ["/spare"] * 3
    assert not any(node.get("findings") for node in Drawing(pipeline, "--no-findings").nodes)


def test_regions_show_which_pages_were_read(pipeline):
    flags = ["--level", "address", "--page-size", "256KiB", "--filter", "/total", "--no-fold"]
    graph = Drawing(pipeline, *flags)
    assert len(graph.of_kind("region")) == 5
    read = [int(edge["bytes"]) for edge in graph.edges if edge["ends"][1] == "plot"]
    requests = [row for row in pipeline.requests() if row["task"] == "plot#1" and row["kind"] == "raw"]
    assert len(read) == 3 and sum(read) == sum(row["size"] for row in requests)


@pytest.mark.parametrize(
    ("flags", "tasks"),
    [
        (["--focus", "plot"], ["plot", "reduce"]),
        (["--focus", "scale", "--depth", "2"], ["plot", "reduce", "scale", "simulate#1"]),
        (["--focus", "part1.h5:x"], ["reduce", "simulate#2"]),
        (["--focus", "/total", "--level", "task", "--depth", "0"], ["plot", "reduce"]),
        (["--filter", "result.*"], ["plot", "reduce"]),
        (["--filter", "s*#[12]"], ["scale", "simulate#1", "simulate#2"]),
        (["--filter", "part0.h5", "--exclude", "reduce"], ["scale", "simulate#1"]),
    ],
)
def test_focus_and_filters(pipeline, flags, tasks):
    assert Drawing(pipeline, *flags).names("task") == tasks


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--level", "datset"], "dataset"),
        (["--focus", "nothing"], "'nothing' matches no"),
        (["--level", "address", "--page-size", "0"], "--page-size '0'"),
        (["--page-size", "4096"], "--level address"),
        (["--group", "host", "--no-fold"], "--no-fold"),
    ],
)
def test_bad_options_are_explained(pipeline, flags, words):
    assert words in pipeline.analyze("graph", pipeline.trace, *flags, status=2).stderr


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_pictures_are_drawn_the_same_every_time(pipeline, suffix, start):
    for name in ("first", "second"):
        assert not pipeline.analyze("graph", pipeline.trace, "--output", f"{name}.{suffix}").stderr
    picture = (pipeline / f"first.{suffix}").read_bytes()
    assert picture.startswith(start) and picture == (pipeline / f"second.{suffix}").read_bytes()


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("group", ["stage", "host", "time"])
def test_grouping_keeps_the_volume_and_makes_no_cycle(pipeline, level, group):
    whole = Drawing(pipeline, "--level", level, "--no-fold")
    grouped = Drawing(pipeline, "--level", level, "--group", group)
    assert sum(int(node["count"]) for node in grouped.nodes) == len(whole.nodes)
    assert sum(int(edge["bytes"]) for edge in grouped.edges) == sum(
        int(edge["bytes"]) for edge in whole.edges
    )


def test_a_wide_graph_folds(wide):
    graph = Drawing(wide)
    assert graph.names("dataset") == ["part*.h5 300 files:/x", "part*.h5 300 files:/y"]
    assert int(graph.edge("part*.h5 300 files:/x", "reduce")["bytes"]) == 300 * 800


def test_a_long_loop_loses_its_middle(box):
    loop = """
h5py.File("state.h5", "w")["x"] = values(800)
for step in range(100):
    with dayu.task(("predict", "correct")[step % 2]), h5py.File("state.h5", "r+") as f:
        f["x"][...] = f["x"][...] + 1
"""
    trace(box, loop)
    for level in LEVELS:
        names = Drawing(box, "--level", level).names("task")
        assert len(names) == 7 and "… 95 more steps …" in names


def test_what_was_written_over_read_data_feeds_no_earlier_reader(box):
    trace(box, OVERWRITTEN)
    for level, name in (("file", ""), ("dataset", ":/x"), ("address", ":/x")):
        for folding in (["--no-fold"], ["--group", "stage"]):
            ends = {edge["ends"] for edge in Drawing(box, "--level", level, *folding).edges}
            old, new = f"state.h5 v1{name}", f"state.h5 v2{name}"
            assert {("first", old), (old, "reader"), ("second", new)} <= ends
            assert (new, "reader") not in ends and ("second", old) not in ends


def test_steps_that_each_rewrite_their_own_part_make_one_version(box):
    parts = """
h5py.File("state.h5", "w")["x"] = values(3 * 8000)
for part in range(3):
    with dayu.task("patch"), h5py.File("state.h5", "r+") as f:
        f["x"][1000 * part : 1000 * (part + 1)] = 0
"""
    assert Drawing(trace(box, parts)).names("dataset") == ["state.h5 v1:/x", "state.h5 v2:/x"]


def test_unlike_names_still_fold(box):
    scatter = """
for _ in range(150):
    name = "".join(rng.choice(list("abcdefgh"), 12))
    with dayu.task(name), h5py.File(name + ".h5", "w") as f:
        f[name] = values(800)
"""
    assert len(Drawing(trace(box, scatter)).nodes) < 5


def test_tasks_that_feed_each_other_are_drawn_in_phases(box):
    coupled = """
from concurrent.futures import ThreadPoolExecutor
def write(name):
    with h5py.File(name, "w") as f: f["x"] = values(800)
def read(name):
    with h5py.File(name) as f: f["x"][...]
def answer():
    with dayu.task("ocean"): read("wind.h5"), write("heat.h5")
with dayu.task("air"), ThreadPoolExecutor() as pool:
    write("wind.h5")
    pool.submit(answer).result()
    read("heat.h5")
"""
    graph = Drawing(
        trace(box, coupled), "--level", "task", "--group", "stage", "--filter", "air", "--filter", "ocean"
    )
    assert sorted(edge["ends"] for edge in graph.edges) == [
        ("air", "air"),
        ("air", "ocean"),
        ("ocean", "air"),
    ]


def test_other_ways_to_store_and_read(box):
    write = """
    with h5py.File("member%d.h5", "w", driver="family", memb_size=100000) as f:
        f["x"] = rng.random(30000)
    with h5py.File("source.h5", "w") as f:
        f["x"] = rng.random(30000)
    layout = h5py.VirtualLayout((30000,), "f8")
    layout[:] = h5py.VirtualSource("source.h5", "x", (30000,))
    h5py.File("view.h5", "w").create_virtual_dataset("all", layout)
    open("notes.txt", "w").write("hello")
    """
    read = """
    h5py.File("member%d.h5", driver="family", memb_size=100000)["x"][...]
    h5py.File("view.h5")["all"][...]
    open("notes.txt").read()
    """
    box.launched("write", write)
    box.launched("read", read)
    box.launched("archive", ["cp", "source.h5", "copy.h5"])
    files = ["copy.h5", "member%d.h5", "notes.txt", "source.h5", "view.h5"]
    assert Drawing(box, "--level", "file").names("file") == files
    for level in ("dataset", "address"):
        ends = {edge["ends"] for edge in Drawing(box, "--level", level, "--no-fold").edges}
        assert ends >= {(name, "read") for name in ("member%d.h5:/x", "source.h5:/x", "view.h5:/all")}
        assert ("source.h5:/x", "archive") in ends and ("write", "source.h5:/x") in ends
    box.analyze("report", box.trace, "--output", "report.html")


def test_nothing_left_to_draw_is_still_a_picture(pipeline):
    assert "<svg" in pipeline.analyze("graph", pipeline.trace, "--exclude", "*", "--format", "svg").stdout


def test_hosts_are_kept_apart(box):
    for part, host in enumerate(["north", "north", "south"]):
        box.traced("simulate", f'h5py.File("part{part}.h5", "w")["x"] = rng.random(100)')
        newest = max(box.trace.glob("*.sqlite"), key=lambda path: path.stat().st_mtime_ns)
        with closing(sqlite3.connect(newest)) as database, database:
            database.execute("UPDATE process SET host = ?1, boot = ?1", [host])
    tasks = Drawing(box, "--group", "host").of_kind("task")
    assert sorted(node["lines"] for node in tasks) == [
        ["simulate", "2 steps · north"],
        ["simulate#3", "south"],
    ]
