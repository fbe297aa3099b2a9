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
