"""Traces as users have them: missing, damaged, still growing, moved, and of several runs."""

import random
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from steps import DERIVE, READ, WRITE


@pytest.fixture
def chain(box):
    box.traced("make", WRITE, "a.h5", "x", "idle")
    box.traced("derive", DERIVE, "a.h5", "x", "b.h5")
    return box


def test_nothing_to_read_is_an_error_that_says_what_to_do(box):
    (box / "empty").mkdir()
    box.run(WRITE, "data.h5", "x")
    with closing(sqlite3.connect(box / "other.sqlite")) as database:
        database.execute("CREATE TABLE t (x)")
    for name in ("absent", "empty", "data.h5", "other.sqlite"):
        done = box.analyze("report", name, status=2)
        assert name in done.stderr and ("DAYU_DIR" in done.stderr or "dayu-run" in done.stderr)
        assert done.stdout == ""


@pytest.mark.parametrize(
    "damage",
    [
        "PRAGMA user_version = 99",
        "UPDATE operation SET action = 7",
        "UPDATE file SET id = 2000000000",
        "UPDATE request SET size = -5",
        "DROP TABLE dataset",
    ],
)
def test_a_bad_file_is_named_and_the_rest_is_read(chain, damage):
    victim = sorted(chain.trace.glob("*.sqlite"))[0]
    with closing(sqlite3.connect(victim)) as trace, trace:
        trace.execute(damage)
    assert victim.name in chain.analyze("report", chain.trace).stderr
    report = chain.report()
    assert (
        not report["complete"]
        and report["tasks"]
        and report.findings("unused-output", severity="warning") == []
    )
    assert [skipped["file"] for skipped in report["skipped"]] == [str(victim)]


def test_no_stored_value_crashes_the_analyzer(chain):
    choices = random.Random(1)
    values = [-1, 0, 1, 2, 3, 33, 2**31 - 1, -(2**31), 2**55, 2**63 - 1, -(2**63), None, "", "0:9:0", "1,2,3"]
    originals = {path: path.read_bytes() for path in sorted(chain.trace.glob("*.sqlite"))}
    for _ in range(120):
        path = choices.choice(list(originals))
        table = choices.choice(["process", "task", "file", "dataset", "operation", "request", "event"])
        with closing(sqlite3.connect(path)) as trace, trace:
            column = choices.choice(trace.execute(f"PRAGMA table_info({table})").fetchall())[1]
            trace.execute(f'UPDATE {table} SET "{column}" = ?', (choices.choice(values),))
        assert chain.analyze("report", chain.trace, status=None).returncode == 0, (table, column)
        path.write_bytes(originals[path])


def test_a_running_workflow_is_read_and_said_to_run(box):
    box.traced("make", WRITE, "a.h5", "first", "second")
    reader = box.command(
        'f = h5py.File("a.h5"); f["first"][...]; print(flush=True); input(); f["second"][...]'
    )
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": box.folder}
    with subprocess.Popen(reader, env=box.environment("use"), **options) as running:
        running.stdout.readline()
        report = box.report()
        running.communicate(b"\n")
    assert report.edges == {("make", "use")} and "Still running: use." in report["unseen"]
    assert report.verdicts("unused-output") == {"a.h5:/second": "note possible"}
    assert box.report()["complete"] and box.report().findings("unused-output") == []


def test_a_moved_read_only_or_doubled_trace_gives_the_same_report(chain):
    expected = chain.analyze("report", chain.trace, "--format", "json").stdout
    elsewhere = shutil.copytree(chain.trace, chain / "else where?/#1")
    for path in [*elsewhere.iterdir(), elsewhere]:
        path.chmod(0o555)
    before = {path: path.read_bytes() for path in elsewhere.iterdir()}
    assert chain.analyze("report", elsewhere, "--format", "json").stdout == expected
    assert chain.analyze("report", chain.trace, elsewhere, chain.trace, "--format", "json").stdout == expected
    assert {path: path.read_bytes() for path in elsewhere.iterdir()} == before


def test_a_second_run_is_said_and_can_be_picked(chain):
    chain.traced("make", WRITE, "a.h5", "x")
    chain.traced("derive", DERIVE, "a.h5", "x", "b.h5")
    assert "holds 2 runs" in chain.analyze("report", chain.trace).stderr
    assert chain.report().verdicts("unused-output") == {"a.h5:/idle": "warning likely"}
    assert chain.report("--run", "1").subjects("unused-output") == {"a.h5:/idle"}
    last = chain.report("--run", "last")
    assert len(last["tasks"]) == 2 and last.findings("unused-output") == []
    assert "no such run" in chain.analyze("report", chain.trace, "--run", "3", status=2).stderr


def test_labelled_runs_are_picked_by_label(box):
    box.traced("make", WRITE, "a.h5", "x", DAYU_RUN="monday")
    box.traced("use", READ, "a.h5", "x", DAYU_RUN="tuesday")
    assert [task["name"] for task in box.report("--run", "tuesday")["tasks"]] == ["use"]


def test_a_loop_that_feeds_itself_is_one_run(box):
    box.run(WRITE, "b.h5", "x")
    for _ in range(2):
        box.traced("simulate", DERIVE, "b.h5", "x", "a.h5")
        box.traced("train", DERIVE, "a.h5", "x", "b.h5")
    assert box.report()["summary"]["runs"] == 1
