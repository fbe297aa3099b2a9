"""What the tracer records of parallel HDF5 alone: transfer modes, system calls, communicators, stripes."""

import json
import re
from collections import Counter

import pytest
from mpi import is_open_mpi, mpiexec
from sandbox import Sandbox

MIB = 1 << 20


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("build"))


@pytest.fixture(scope="module")
def patterns(built):
    """On a table of 2 MiB."""
    return built.compile("tests/matrix/patterns.c", "-DROWS=2048", "-lmpi")


@pytest.fixture(scope="module")
def ranks(built):
    return built.compile("tests/matrix/ranks.c", "-lmpi")


@pytest.fixture(scope="module")
def lustre(built):
    return built.compile("tests/matrix/lustre.c", "-shared", "-fPIC")


def listed(box, level, *flags):
    lines = box.analyze("io", box.trace, "--format", "jsonl", *flags).stdout.splitlines()
    rows = [row for row in map(json.loads, lines) if row["file"].endswith(".h5")]
    assert {row["level"] for row in rows} == {level}
    return rows


def modes(box):
    return set(box.query("SELECT asked, used, causes FROM parallel_transfers"))


@pytest.mark.parametrize(
    "words, variables, mode",
    [
        (["columns"], {}, ("independent", "independent", 0)),
        (["small"], {}, ("independent", "independent", 0)),
        (["columns", "cured"], {}, ("collective", "collective", 0)),
        (["columns", "cured"], {"HDF5_MPI_OPT_TYPES": 0}, ("collective", "independent", 0x08)),
    ],
)
def test_mode_asked_for_and_used(box, patterns, words, variables, mode):
    box.traced("task", mpiexec(2, patterns, *words), **variables)
    assert modes(box) == {mode}


def test_rank_with_nothing_to_move_takes_part(box, ranks):
    box.traced("task", mpiexec(2, ranks, "idle"))
    assert modes(box) == {("collective", "collective", 0)}


@pytest.mark.parametrize(
    "mode, size, metadata", [("collective", 2, 0), ("metadata", 2, 3), ("private", 1, 0)]
)
def test_communicator_and_collective_metadata(box, ranks, mode, size, metadata):
    box.traced("task", mpiexec(2, ranks, mode))
    assert box.query("SELECT ranks, mpi FROM file") == [(size, metadata)] * 4
    assert box.query("SELECT ranks FROM process") == [(2,)] * 2


@pytest.mark.parametrize("words, most", [(["columns"], 9000), (["columns", "cured"], 20)])
def test_physical_requests_equal_the_system_calls(box, patterns, words, most):
    calls = "trace=pread64,pwrite64,preadv,pwritev,read,write,readv,writev"
    strace = ["strace", "-ff", "-qq", "--seccomp-bpf", "-e", calls, "-P", box / "out.h5", "-o", "calls"]
    box.launched("task", mpiexec(4, *strace, patterns, *words))
    lines = [line for log in box.folder.glob("calls.*") for line in log.read_text().splitlines()]
    ends = [re.search(r"(\d+)\) += (\d+)$", line) for line in lines]
    truth = Counter((int(end[1]), int(end[2])) for end in ends if end and end[2] != "0")
    assert 0 < truth.total() < most

    runs = box.query("SELECT offset, size, stride, count FROM physical_io WHERE file LIKE '%.h5'")
    assert Counter((at + k * stride, size) for at, size, stride, count in runs for k in range(count)) == truth
    assert Counter((row["offset"], row["size"]) for row in listed(box, "physical")) == truth
    ranges = [row for row in listed(box, "logical", "--logical") if row["kind"] == "raw"]
    assert Counter((row["dataset"], row["size"]) for row in ranges) == {("/x", 256): 8192}


def test_request_that_is_passed_on_unchanged_takes_one_row(box, patterns):
    box.launched("task", mpiexec(2, patterns, "columns"))
    raw = "SELECT level, sum(count) FROM request WHERE size = 512 AND token AND action = 1 GROUP BY level"
    assert box.query(raw) == [(0, 2048)] * 2
    for view in ("io", "physical_io"):
        assert box.query(f"SELECT sum(count) FROM {view} WHERE size = 512 AND op = 'write'") == [(2048,)] * 2


def test_deferred_opening_lists_each_system_call_once(box, ranks):
    box.launched("task", mpiexec(2, ranks, "deferred"))
    calls = box.query("SELECT total(count) FROM physical_io WHERE file LIKE '%.h5'")
    assert len(listed(box, "physical")) == sum(count for (count,) in calls)


@pytest.mark.parametrize("name", ["ufs:x.h5", "ufs:./x.h5", "12:30.h5"])
def test_file_system_prefix_is_no_part_of_the_path(box, ranks, name):
    if is_open_mpi() and "/" in name:
        pytest.skip("Open MPI takes the prefix for a folder")
    box.launched("task", mpiexec(2, ranks, "independent", name))
    (made,) = box.folder.glob("*.h5")
    assert {row["file"] for row in listed(box, "physical")} == {str(made)}


def test_without_the_launcher_requests_are_called_logical(box, patterns):
    box.traced("task", mpiexec(2, patterns, "columns", "cured"))
    assert len(listed(box, "logical")) > 4096


@pytest.mark.parametrize(
    "layout, stripes",
    [
        (f"8 {MIB}", [(8, MIB)]),
        (f"1 {MIB} {MIB} 16 {4 * MIB}", [(16, 4 * MIB)]),
        (f"1 {MIB} {64 * MIB} 65535 {4 * MIB}", [(1, MIB)]),
        ("none", []),
    ],
    ids=["plain", "progressive", "first-component", "refused"],
)
def test_stripes_are_asked_for_once(box, patterns, lustre, layout, stripes):
    done = box.traced("task", mpiexec(2, patterns, "blocks"), LD_PRELOAD=lustre, STRIPES=layout)
    assert done.stderr == "asked about out.h5\n"
    assert box.query("SELECT stripes, stripe_size FROM file WHERE stripes") == stripes
