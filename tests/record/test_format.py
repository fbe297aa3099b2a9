"""Each format*/ was written by the release that brought it, and is never made again: later ones must read it.

A sample is a finished producer's database and a killed consumer's spool. Large files are compressed."""

import gzip
import hashlib
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sandbox import SOURCE

SPOOL_DIGESTS = {1: "6a68b52ebe5ed6f1", 2: "f6425a31ce8b63c1"}
CURRENT = max(SPOOL_DIGESTS)


def unpack(version, folder):
    folder.mkdir()
    for path in Path(__file__).with_name(f"format{version}").iterdir():
        content = path.read_bytes()
        unpacked = gzip.decompress(content) if path.suffix == ".gz" else content
        (folder / path.name.removesuffix(".gz")).write_bytes(unpacked)


@pytest.fixture(params=SPOOL_DIGESTS)
def version(request):
    return request.param


@pytest.fixture
def merged(box, version):
    unpack(version, box.trace)
    box.analyze("merge", box.trace, "--output", "run.sqlite")
    with closing(sqlite3.connect(box / "run.sqlite")) as database:
        yield database


def rows_of(database, original, process):
    """A process's rows in the tables and columns that the original has."""
    rows = {}
    for (table,) in original.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
        names = [f'"{row[1]}"' for row in original.execute(f"PRAGMA table_info({table})")][1:]
        query = f"SELECT {', '.join(names)} FROM {table} WHERE process = ? ORDER BY rowid"
        rows[table] = database.execute(query, [process]).fetchall()
    return rows


def test_each_version_is_read_whole(box, version, merged):
    (path,) = box.trace.glob("*.sqlite")
    with closing(sqlite3.connect(path)) as original:
        assert original.execute("PRAGMA user_version").fetchall() == [(version,)]
        assert merged.execute("PRAGMA user_version").fetchall() == [(CURRENT,)]
        from_database, from_spool = rows_of(merged, original, 1), rows_of(merged, original, 2)
        assert from_database == rows_of(original, original, 1)
    assert all(from_database[table] or from_spool[table] for table in from_database)
    assert hashlib.sha256(repr(from_spool).encode()).hexdigest()[:16] == SPOOL_DIGESTS[version]

    report = box.report()
    declared = [("index", True)] if version == 1 else []
    tasks = [(task["name"], task["complete"]) for task in report["tasks"]]
    assert tasks == [("produce", True), *declared, ("consume", False)]
    assert report.total("bytes_written", "produce", "part.h5:/x") == 96 * 128 * 8
    assert ("produce", "consume") in report.edges


@pytest.mark.parametrize("version", [2])
def test_the_rows_of_a_spool_and_of_its_part_come_together(merged):
    query = "SELECT count(*) FROM attribute WHERE process = 2 AND length(name) = 30000"
    assert merged.execute(query).fetchall() == [(80,)]


def test_old_and_new_files_merge(box, version):
    unpack(version, box.trace)
    box.traced("new", "h5py.File('new.h5', 'w')['x'] = [1]")
    box.analyze("merge", box.trace, "--output", "run.sqlite")
    with closing(sqlite3.connect(box / "run.sqlite")) as database:
        names = {name for (name,) in database.execute("SELECT name FROM task")}
    assert {"produce", "consume", "new"} <= names


def test_the_views(merged):
    rows = merged.execute("SELECT task, dataset, reads, writes, bytes_read + bytes_written FROM accesses")
    assert set(rows) - {("produce", "/v", 0, 1, 32)} == {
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
