"""What the connector recorded, read from the trace's tables, and runs to compare it with."""

import difflib
import itertools
import shutil
from collections import namedtuple
from pathlib import Path

from sandbox import Sandbox

PROGRAMS = "tests/vol/programs"
READ, WRITE, FRESH, MEMORY, INHERITED, PROBE = 1, 2, 4, 16, 32, 1024

Operation = namedtuple("Operation", "file dataset action selection calls axis step bytes route")
Request = namedtuple("Request", "file dataset action raw offset size")
Opening = namedtuple("Opening", "file mode driver whole closed close_size close_mtime")

NAME = """coalesce(d.name, (SELECT path FROM event WHERE kind = 1 AND file = d.file AND number = d.token))"""


def operations(box, action=None):
    rows = box.query(f"""
        SELECT f.path, {NAME}, o.action, o.selection, o.calls, o.axis, o.step, o.bytes, o.route
        FROM operation o JOIN dataset d ON d.id = o.dataset JOIN file f ON f.id = d.file ORDER BY o.time""")
    found = [
        Operation(Path(path).name, name, ("read", "write", "resize")[kind], *rest)
        for path, name, kind, *rest in rows
    ]
    return [operation for operation in found if action in (None, operation.action)]


def selections(box, action):
    return [(operation.dataset, operation.selection) for operation in operations(box, action)]


def requests(box):
    """One for each request, with runs spelled out."""
    rows = box.query(f"""
        SELECT f.path, (SELECT {NAME} FROM dataset d WHERE d.token = r.token AND d.file IN (f.id, f.whole)),
            r.action, r.kind, r.offset, r.size, r.stride, r.count
        FROM request r JOIN file f ON f.id = r.file ORDER BY r.time""")
    return [
        Request(Path(path).name, name, ("read", "write")[action], kind == 0, offset + k * stride, size)
        for path, name, action, kind, offset, size, stride, count in rows
        for k in range(count)
    ]


def openings(box):
    rows = box.query("""
        SELECT path, mode & ~8, driver, (SELECT path FROM file WHERE id = f.whole), closed > 0,
            close_size, close_mtime
        FROM file f WHERE layer = 0 ORDER BY opened""")
    return [
        Opening(Path(path).name, mode, driver, whole and Path(whole).name, *rest)
        for path, mode, driver, whole, *rest in rows
    ]


def events(box):
    rows = box.query("""
        SELECT kind, f.path, e.path, text, number FROM event e LEFT JOIN file f ON f.id = e.file
        WHERE kind IN (1, 2, 3, 6) ORDER BY time""")
    kinds = {1: "link", 2: "unlink", 3: "move", 6: "remove"}
    return [(kinds[kind], file and Path(file).name, *rest) for kind, file, *rest in rows]


def points(selection):
    """The coordinates that a selection's text covers, in its order."""

    def indices(span):
        start, *rest = map(int, span.split(":"))
        stop, stride, block = rest + [start + 1, 1, 1][len(rest) :]
        return [first + i for first in range(start, stop, stride) for i in range(block)]

    return [
        point for slab in selection.split(";") for point in itertools.product(*map(indices, slab.split(",")))
    ]


def build(box, name, *flags):
    return box.compile(f"{PROGRAMS}/{name}.c", *flags)


def build_library(box, name, folder="."):
    (box / folder).mkdir(exist_ok=True)
    return build(box, name, "-shared", "-fPIC").rename(box / folder / f"lib{name}.so")


def run_both_ways(box, *programs, traced_with=None, **variables):
    """Runs the programs untraced, then traced into box.trace, each time in the same empty folder.
    Asserts that status, output and every file's bytes are equal, and returns the traced runs."""
    # HDF5 stamps objects with the time of day.
    variables["LD_PRELOAD"] = build_library(box, "frozen_clock")
    commands = [box.command(program) for program in programs]
    outcomes = []
    for task in (None, "task"):
        shutil.rmtree(box / "work", ignore_errors=True)
        (box / "work").mkdir()
        work = Sandbox(box / "work")
        work.trace = box.trace
        chosen = variables | (traced_with or {}) if task else variables
        runs = [work.run(command, task=task, **chosen) for command in commands]
        files = {path.name: path.read_bytes() for path in work.folder.rglob("*") if path.is_file()}
        output = "".join(f"{run.stdout}\nerrors:\n{run.stderr}" for run in runs)
        outcomes.append((output.split("\n"), files))

    (plain_output, plain_files), (traced_output, traced_files) = outcomes
    changes = list(difflib.unified_diff(plain_output, traced_output))
    assert not changes, "\n".join(changes)
    assert traced_files.keys() == plain_files.keys()
    assert [name for name in plain_files if traced_files[name] != plain_files[name]] == []
    return runs
