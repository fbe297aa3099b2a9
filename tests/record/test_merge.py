import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

SAMPLE = Path(__file__).with_name("format1")


@pytest.fixture
def trace(box):
    """A finished producer's database and a killed consumer's spool."""
    shutil.copytree(SAMPLE, box.trace)
    return box.trace


def results(box, *traces):
    report = json.loads(box.analyze("report", *traces, "--format", "json").stdout)
    keys = ("complete", "skipped", "tasks", "dependencies", "accesses", "findings")
    return [report[key] for key in keys], box.analyze("io", *traces).stdout


def contents(folder):
    return {path: path.read_bytes() for path in folder.iterdir()}


def test_merging_changes_no_result_and_no_input(box, trace):
    before = contents(trace)
    box.analyze("merge", trace, "--output", "run.sqlite")
    assert results(box, "run.sqlite") == results(box, trace)
    assert contents(trace) == before


def test_a_process_in_several_inputs_is_kept_once(box, trace):
    shutil.copytree(trace, box / "copy")
    box.analyze("merge", trace, "--output", "run.sqlite")
    box.analyze("merge", "run.sqlite", "copy", trace, "--output", "again.sqlite")
    assert results(box, "again.sqlite") == results(box, trace)
    assert (box / "again.sqlite").stat().st_size == (box / "run.sqlite").stat().st_size


def test_a_skipped_input_stays_skipped(box, trace):
    (spool,) = trace.glob("*.spool")
    spool.write_bytes(spool.read_bytes()[:700])
    assert spool.name in box.analyze("merge", trace, "--output", "run.sqlite").stderr
    box.analyze("merge", "run.sqlite", "--output", "again.sqlite")
    expected = results(box, trace)
    assert expected[0][0] is False
    assert results(box, "run.sqlite") == results(box, "again.sqlite") == expected


def test_one_impossible_request_spoils_no_other(box, trace):
    requests = len(results(box, trace)[1].splitlines())
    (path,) = trace.glob("*.sqlite")
    with closing(sqlite3.connect(path)) as database, database:
        ((count,),) = database.execute("SELECT count FROM request WHERE rowid = 1")
        database.execute("UPDATE request SET action = 9 WHERE rowid = 1")
    assert path.name in box.analyze("merge", trace, "--output", "run.sqlite").stderr
    assert len(results(box, "run.sqlite")[1].splitlines()) == requests - count


@pytest.mark.parametrize("damaged", [False, True])
def test_an_input_is_never_the_output(box, trace, damaged):
    (path,) = trace.glob("*.sqlite")
    if damaged:
        path.write_text("all that is left")
    (box / "link.sqlite").symlink_to(path)
    before = contents(trace)
    for output in (path, "link.sqlite"):
        assert str(output) in box.analyze("merge", trace, "--output", output, status=2).stderr
    assert contents(trace) == before


def test_a_failed_merge_leaves_no_file(box, trace):
    assert "--output" in box.analyze("merge", trace, status=2).stderr
    assert "--output" in box.analyze("merge", trace, "--output", "/dev/stdout", status=2).stderr
    script = "trap '' XFSZ; ulimit -f 8; dayu-analyze merge trace --output run.sqlite"
    assert "File too large" in box.run(["sh", "-c", script], status=2).stderr
    assert not list(box.folder.glob("run.sqlite*"))
