"""format1/ was written by the first release and is never made again: later ones must read it."""

import hashlib
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sandbox import SOURCE

SAMPLE = Path(__file__).with_name("format1")
TABLES = ["process", "task", "file", "dataset", "mapping", "operation", "attribute", "request", "event"]


@pytest.fixture
def merged(box):
    shutil.copytree(SAMPLE, box.trace)
    box.analyze("merge", box.trace, "--output", "run.sqlite")
    with closing(sqlite3.connect(box / "run.sqlite")) as database:
        yield database


def rows_of(database, original, process):
    """A process's rows in the columns that the original has."""
    rows = {}
    for table in TABLES:
        names = [f'"{row[1]}"' for row in original.execute(f"PRAGMA table_info({table})")][1:]
        query = f"SELECT {', '.join(names)} FROM {table} WHERE process = ? ORDER BY rowid"
        rows[table] = database.execute(query, [process]).fetchall()
    return rows


def test_version_1_is_read_whole(box, merged):
    (path,) = box.trace.glob("*.sqlite")
    with closing(sqlite3.connect(path)) as original:
        assert original.execute("PRAGMA user_version").fetchall() == [(1,)]
        assert merged.execute("PRAGMA user_version").fetchall() == [(2,)]
        from_database, from_spool = rows_of(merged, original, 1), rows_of(merged, original, 2)
        assert from_database == rows_of(original, original, 1)
    assert all(from_database[table] or from_spool[table] for table in TABLES)
    assert hashlib.sha256(repr(from_spool).encode()).hexdigest()[:16] == "6a68b52ebe5ed6f1"

    report = box.report()
    assert [(task["name"], task["complete"]) for task in report["tasks"]] == [
        ("produce", True),
        ("index", True),
        ("consume", False),
    ]
    assert report.total("bytes_written", "produce", "part.h5:/x") == 96 * 128 * 8
    assert ("produce", "consume") in report.edges


def test_old_and_new_files_merge(box):
    shutil.copytree(SAMPLE, box.trace)
    box.traced("new", "h5py.File('new.h5', 'w')['x'] = [1]")
    box.analyze("merge", box.trace, "--output", "run.sqlite")
    with closing(sqlite3.connect(box / "run.sqlite")) as database:
        names = {name for (name,) in database.execute("SELECT name FROM task")}
    assert {"produce", "consume", "new"} <= names


def test_the_views(merged):
    rows = merged.execute("SELECT task, dataset, reads, writes, bytes_read + bytes_written FROM accesses")
    assert set(rows) == {
        ("produce", "/x", 0, 6, 96 * 128 * 8),
        ("produce", b"/odd\xff", 0, 1, 80),
        ("produce", "/unread", 0, 1, 160_000),
        ("consume", "/all", 1, 0, 32 * 128 * 8),
        ("consume", "/x", 1, 0, 160),
    }


def test_the_manuals_sql(merged):
    page = (SOURCE / "docs/trace-format.md").read_text()
    queries = re.findall(r"```sql\n(.*?)```", page, re.DOTALL)
    assert queries and all(merged.execute(query).fetchall() for query in queries)
    for (view,) in merged.execute("SELECT name FROM sqlite_schema WHERE type = 'view'").fetchall():
        columns = ", ".join(f"`{row[1]}`" for row in merged.execute(f"PRAGMA table_info({view})"))
        assert re.search(rf"^\| `{view}` \|.*\| {columns} \|$", page, re.MULTILINE)
