import json

import pytest
from sandbox import Sandbox

WRITE = 'h5py.File(sys.argv[1], "w").create_dataset("x", data=rng.random(20_000), chunks=eval(sys.argv[2]))'
READ = 'x = h5py.File(sys.argv[1])["x"]; [x[...] for _ in range(int(sys.argv[2]))]'


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Each run has its own folder, and its number in its file's name."""
    boxes = {}
    plans = {"crumbs": ("(2,)", "use", 1), "again": ("(2,)", "use", 2), "tidy": ("None", "plot", 1)}
    for number, (name, (chunks, reader, passes)) in enumerate(plans.items()):
        box = boxes[name] = Sandbox(tmp_path_factory.mktemp(name))
        box.traced("write", WRITE, f"run{number}.h5", chunks)
        box.traced(reader, READ, f"run{number}.h5", passes)
    return boxes


def diff(runs, before, after, *flags, status=0):
    return runs[after].analyze("diff", runs[before].trace, runs[after].trace, *flags, status=status)


def change(runs, before, after):
    return json.loads(diff(runs, before, after, "--format", "json").stdout)


def test_a_finding_is_known_again_in_another_folder(runs):
    same = change(runs, "crumbs", "again")
    assert same["resolved"] == same["introduced"] == []
    assert (same["before"]["bytes_read"], same["after"]["bytes_read"]) == (160_000, 320_000)


def test_resolved_and_introduced(runs):
    assert [f["rule"] for f in change(runs, "crumbs", "tidy")["resolved"]] == ["metadata-heavy"]
    assert [f["rule"] for f in change(runs, "tidy", "crumbs")["introduced"]] == ["metadata-heavy"]
    assert "metadata-heavy" in diff(runs, "crumbs", "tidy").stdout


def test_stages_are_matched_by_name(runs):
    stages = change(runs, "crumbs", "tidy")["stages"]
    presence = [(stage["name"], bool(stage["before"]), bool(stage["after"])) for stage in stages]
    assert presence == [("write", True, True), ("use", True, False), ("plot", False, True)]


def test_a_new_finding_fails_a_job(runs):
    assert "metadata-heavy" in diff(runs, "tidy", "crumbs", "--fail-on", "note", status=1).stdout
    diff(runs, "crumbs", "tidy", "--fail-on", "note")
    diff(runs, "crumbs", "again", "--fail-on", "note")


def test_growth_fails_a_job(runs):
    # The whole run grows by a half, and the stage that reads doubles.
    assert "use" in diff(runs, "crumbs", "again", "--max-growth", "bytes=60%", status=1).stdout
    diff(runs, "crumbs", "again", "--max-growth", "bytes=110%")
    diff(runs, "again", "crumbs", "--max-growth", "bytes=0", "--max-growth", "calls=0")


@pytest.mark.parametrize("limit, hint", [("byte=5%", "bytes"), ("bytes=lots", "lots"), ("bytes", "10%")])
def test_a_bad_limit_is_explained(runs, limit, hint):
    assert hint in diff(runs, "crumbs", "tidy", "--max-growth", limit, status=2).stderr


def test_a_missing_run_is_named(runs):
    box = runs["tidy"]
    assert "nowhere" in box.analyze("diff", "nowhere", box.trace, status=2).stderr


def test_a_slower_run_introduces_nothing(tmp_path_factory):
    flags = ["--set", "independent-tasks.min-seconds=0", "--set", "independent-tasks.warning-share=0"]
    savings = {}
    for box in (Sandbox(tmp_path_factory.mktemp("run")) for _ in range(2)):
        for name in "one", "two":
            box.launched(name, ["sh", "-c", f"echo result > {name}.txt"])
        savings[box] = box.report(*flags).findings("independent-tasks")[0]["seconds"]
    fast, slow = sorted(savings, key=savings.get)
    flags += ["--set", f"independent-tasks.warning-seconds={sum(savings.values()) / 2:.10f}"]
    assert fast.report(*flags).findings("independent-tasks", severity="note")
    assert slow.report(*flags).findings("independent-tasks", severity="warning")
    slow.analyze("diff", fast.trace, slow.trace, "--fail-on", "warning", *flags)


LISTED = """
    with h5py.File("stamps.h5") as f:
        wanted = np.arange(0, 400_000, 7) + rng.integers(0, 5, 57_143)
        f["x"][wanted] if sys.argv[1] == "listed" else f["x"][:][wanted]
    sys.exit(int(sys.argv[2]))
"""


@pytest.fixture(scope="module")
def picks(tmp_path_factory):
    boxes = {}
    for name, how, status in (
        ("slow", "listed", 0),
        ("again", "listed", 0),
        ("fast", "whole", 0),
        ("dead", "", 1),
    ):
        box = boxes[name] = Sandbox(tmp_path_factory.mktemp(name))
        box.run('h5py.File("stamps.h5", "w")["x"] = np.arange(400_000.0)')
        box.launched("pick", LISTED, how, status, status=status)
    return boxes


def outcomes(runs, before, after, *flags):
    found = json.loads(diff(runs, before, after, "--format", "json", *flags).stdout)["actions"]
    return [(action["kind"], action["outcome"]) for action in found]


@pytest.mark.parametrize(
    "before, after, outcome",
    [
        ("slow", "fast", "resolved"),
        ("slow", "again", "remains"),
        ("fast", "slow", "introduced"),
        ("slow", "dead", "unproven"),
    ],
)
def test_what_became_of_an_action(picks, before, after, outcome):
    assert outcomes(picks, before, after) == [("read-whole", outcome)]
    assert diff(picks, before, after).stdout.lower().startswith(outcome)
    diff(picks, before, after, "--fail-on", "action", status=int(outcome == "introduced"))


def test_an_action_is_not_resolved_by_a_run_that_grew_around_it(tmp_path_factory):
    runs = {}
    for name, others in ("small", 0), ("grown", 24):
        box = runs[name] = Sandbox(tmp_path_factory.mktemp(name))
        box.launched(
            "make",
            f"""
            with h5py.File("m.h5", "w") as f: f["used"], f["debug"] = rng.random((2, 1 << 17))
            h5py.File("bulk.h5", "w")["x"] = rng.random({others} << 17)
            """,
        )
        box.launched("use", 'h5py.File("m.h5")["used"][:], h5py.File("bulk.h5")["x"][:]')
    flags = ["--set", "action.min-bytes=0", "--set", "action.min-seconds=1000"]
    assert outcomes(runs, "small", "grown", *flags) == [("stop-writing", "cost-stayed")]
    assert outcomes(runs, "grown", "small", *flags) == [("stop-writing", "surfaced")]


@pytest.mark.parametrize(
    "first, second, expected",
    [("gather", "", ["resolved"]), ("gather", "gather", ["remains"]), ("double", "double", [])],
)
def test_a_rerun_in_place_takes_away_the_proof_of_a_copy_and_not_its_action(box, first, second, expected):
    job = """
        import dayu
        with dayu.task("make"):
            for part in range(2): h5py.File(f"part{part}.h5", "w")["x"] = rng.random(300_000)
        with dayu.task("middle"):
            if sys.argv[1]:
                x = np.concatenate([h5py.File(f"part{part}.h5")["x"] for part in range(2)])
                h5py.File("all.h5", "w")["x"] = 2 * x if sys.argv[1] == "double" else x
        with dayu.task("use"):
            for name in ["all"] if sys.argv[1] else ["part0", "part1"]: h5py.File(name + ".h5")["x"][:]
    """
    box.launched("driver", job, first)
    box.trace.rename(box / "before")
    box.launched("driver", job, second)
    change = json.loads(box.analyze("diff", "before", box.trace, "--format", "json").stdout)
    assert [action["outcome"] for action in change["actions"]] == expected
