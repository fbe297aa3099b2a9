"""Parallel HDF5 under MPICH or Open MPI: each rank's selections and offsets, and one task for a launch."""

import sqlite3
import zlib
from contextlib import closing

import pytest
from mpi import mpiexec
from recorded import openings, operations, requests, run_both_ways
from sandbox import Sandbox

BAND = 8 * 1000


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("build")).compile("tests/matrix/ranks.c", "-lmpi")


class Rank:
    """One process's part of the trace, to be asked like a sandbox."""

    def __init__(self, path):
        self.path = path

    def query(self, sql):
        with closing(sqlite3.connect(self.path)) as database:
            return database.execute(sql).fetchall()


def by_rank(box, count):
    parts = {
        part.query("SELECT rank FROM process")[0][0]: part for part in map(Rank, box.trace.glob("*.sqlite"))
    }
    assert sorted(parts) == list(range(count))
    return [parts[rank] for rank in range(count)]


def band(rank):
    return f"{8 * rank}:{8 * rank + 8},0:1000"


def moved(part, action, folder, decode=bytes):
    """What the file holds where a rank's raw requests say that it read or wrote."""
    ranges = [r for r in requests(part) if r.raw and r.action == action]
    assert {r.dataset for r in ranges} == {"/x"}
    return b"".join(decode((folder / r.file).read_bytes()[r.offset : r.offset + r.size]) for r in ranges)


def assert_one_task(box):
    assert len(set(box.query("SELECT key FROM task"))) == 1


@pytest.mark.parametrize(
    "mode, count", [("independent", 2), ("collective", 8), ("chunked", 3), ("filtered", 4), ("private", 3)]
)
def test_each_rank_has_its_selections_and_offsets(box, program, mode, count):
    run_both_ways(box, mpiexec(count, program, mode))
    decode = zlib.decompress if mode == "filtered" else bytes
    for rank, part in enumerate(by_rank(box, count)):
        writer = rank if mode == "private" else (rank + 1) % count
        assert [(o.action, o.selection) for o in operations(part)] == [
            ("write", band(rank)),
            ("read", band(writer)),
        ]
        assert moved(part, "write", box / "work", decode) == bytes([rank + 1]) * BAND
        # HDF5 reads cacheable chunks of a read-only file through a file view.
        if mode != "chunked" or [r.offset for r in requests(part) if r.raw and r.action == "read"] != [-1]:
            assert moved(part, "read", box / "work", decode) == bytes([writer + 1]) * BAND
        assert [(row.driver, row.closed) for row in openings(part)] == [("mpio", 1)] * 2
    assert_one_task(box)


def test_rank_with_nothing_to_move(box, program):
    box.traced("task", mpiexec(3, program, "idle"))
    idle, busy, _ = by_rank(box, 3)
    assert [o.selection for o in operations(idle)] == ["", ""]
    assert not any(r.raw for r in requests(idle))
    assert moved(busy, "write", box.folder) == b"\2" * BAND


def test_offsets_behind_a_file_view_are_unknown(box, program):
    box.traced("task", mpiexec(2, program, "views"))
    for rank, part in enumerate(by_rank(box, 2)):
        assert operations(part, "write")[0].selection == band(rank)
        assert [(r.dataset, r.offset) for r in requests(part) if r.raw] == [("/x", -1)] * 2


@pytest.mark.parametrize("internals", ["1", "0"])
def test_one_rank_reads_alone_under_collective_metadata(box, program, internals):
    box.traced("task", mpiexec(2, program, "metadata"), DAYU_HDF5_INTERNALS=internals)
    assert [len(operations(part, "read")) for part in by_rank(box, 2)] == [1, 2]


def test_h5py(box):
    pytest.importorskip("mpi4py", reason="this environment has no parallel h5py")
    script = box.command("""
        from mpi4py import MPI
        rank, count = MPI.COMM_WORLD.rank, MPI.COMM_WORLD.size
        with h5py.File("f.h5", "w", driver="mpio", comm=MPI.COMM_WORLD) as f:
            x = f.create_dataset("x", (24, 1000), "u1")
            packed = f.create_dataset("packed", (24, 1000), "u1", chunks=(8, 1000), compression="gzip")
            with x.collective:
                x[rank::count] = np.full((8, 1000), rank + 1, "u1")
            with packed.collective:
                packed[8 * rank : 8 * rank + 8] = np.ones((8, 1000), "u1")
            x[rank, :5]
    """)
    run_both_ways(box, mpiexec(3, *script))
    data = (box / "work/f.h5").read_bytes()
    for rank, part in enumerate(by_rank(box, 3)):
        assert [o.selection for o in operations(part)] == [
            f"{rank}:{rank + 22}:3,0:1000",
            band(rank),
            f"{rank},0:5",
        ]
        ranges = [r for r in requests(part) if r.raw and (r.dataset, r.action) == ("/x", "write")]
        assert [data[r.offset : r.offset + r.size] for r in ranges] == [bytes([rank + 1]) * 1000] * 8
    assert_one_task(box)


def test_example_with_the_launcher_on_either_side(box):
    bands = box.compile("examples/mpi/bands.c", "-lmpi")
    box.launched("write", mpiexec(4, bands, "write"))
    box.run(mpiexec(3, "dayu-run", "--dir", box.trace, "--task", "sum", "--", bands, "sum"))
    assert len(set(box.query("SELECT key FROM task"))) == 2
    assert box.query("SELECT path FROM file WHERE layer = 1 AND path LIKE '%fields.h5%'") == []
    report = box.report()
    assert report.edges == {("write", "sum")}
    assert report.subjects("unused-output", severity="warning") == {"fields.h5:/pressure"}
