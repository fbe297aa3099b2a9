"""Each slow pattern of patterns.c gets its action at its line, and its cure gets none and does less."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from mpi import ANY_GAIN, RULES, mpiexec
from sandbox import Sandbox

MIB = 1 << 20
TABLE = 4 * MIB


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("build"))


@pytest.fixture(scope="module")
def patterns(built):
    program = built.compile("tests/matrix/patterns.c", "-g", "-DROWS=4160", "-lmpi")
    built.run(mpiexec(1, program, "input"))
    return program


@pytest.fixture(scope="module")
def lustre(built):
    return built.compile("tests/matrix/lustre.c", "-shared", "-fPIC")


def trace(box, patterns, *words, **variables):
    box = Sandbox(box / "-".join(words))
    box.folder.mkdir()
    (box / "in.h5").hardlink_to(patterns.with_name("in.h5"))
    box.launched("solve", mpiexec(4, patterns, *words), **variables)
    return box


def rules_found(box, *flags):
    return [finding["rule"] for finding in box.report("--only", RULES, *flags)["findings"]]


def system_calls(box):
    return sum(count for (count,) in box.query("SELECT count FROM physical_io WHERE file LIKE '%.h5'"))


def all_bytes(box):
    return sum(size for (size,) in box.query("SELECT count * size FROM physical_io WHERE file LIKE '%.h5'"))


def bytes_of_the_busiest(box):
    """As handed to HDF5: on one node, Open MPI sends a collective write through one rank."""
    return max(box.query("SELECT sum(bytes) FROM transfers GROUP BY pid"))[0]


def lines_of(action):
    """A macro's line is that of its use."""
    return [Path(site["file"]).read_text().splitlines()[site["line"] - 1] for site in action["sites"]]


@pytest.mark.parametrize(
    "pattern, rule, kind, code, cost, factor",
    [
        ("columns", "independent-io", "use-collective", "H5FD_MPIO_COLLECTIVE", system_calls, 500),
        ("read-columns", "independent-io", "use-collective", "H5Dread(", system_calls, 300),
        ("interleaved", "independent-io", "use-collective", "start, stride", system_calls, 100),
        ("converted", "collective-fallback", "use-collective", "H5Pset_buffer", system_calls, 500),
        ("gathered", "serial-writer", "parallel-writers", "H5Pset_fapl_mpio", bytes_of_the_busiest, 3),
        ("lopsided", "serial-writer", "balance-writers", "rank / ranks", bytes_of_the_busiest, 3),
        ("merged", "rank-files", "parallel-writers", "H5Pset_fapl_mpio", all_bytes, 2.9),
        ("same-data", "same-data", "read-and-broadcast", "MPI_Bcast", all_bytes, 3.9),
        ("same-metadata", "same-metadata", "collective-metadata", "H5Pset_all_coll", system_calls, 3.5),
    ],
)
def test_pattern_and_cure(box, patterns, pattern, rule, kind, code, cost, factor):
    slow = trace(box, patterns, pattern)
    report = slow.report(*ANY_GAIN)
    (action,) = report["actions"]
    assert action["kind"] == kind and code in action["change"]
    assert any(pattern in line for line in lines_of(action))
    assert {finding["action"] for finding in report.findings(rule)} == {action["id"]}

    cured = trace(box, patterns, pattern, "cured")
    assert rules_found(cured) == [] and cured.report(*ANY_GAIN)["actions"] == []
    assert cost(slow) >= factor * cost(cured)
    if (slow / "out.h5").exists():
        subprocess.run(["h5diff", slow / "out.h5", cured / "out.h5"], env=box.environment(), check=True)


def test_large_blocks_need_not_be_collective(box, patterns):
    assert trace(box, patterns, "blocks").report(*ANY_GAIN)["actions"] == []


def test_ranks_that_look_up_their_own_objects(box, patterns):
    own = trace(box, patterns, "own-metadata")
    assert rules_found(own, "--set", "same-metadata.min-reads=1") == []


def test_small_calls_are_batched_only_where_that_helps(box, patterns):
    own_blocks = trace(box, patterns, "small")
    assert [action["kind"] for action in own_blocks.report(*ANY_GAIN)["actions"]] == ["batch-calls"]
    assert system_calls(own_blocks) > 100 * system_calls(trace(box, patterns, "small", "cured"))
    assert trace(box, patterns, "interleaved").report().findings("small-io") == []


def test_fall_back_names_the_variable(box, patterns):
    report = trace(box, patterns, "columns", "cured", HDF5_MPI_OPT_TYPES=0).report()
    (finding,) = report.findings("collective-fallback", cause="environment")
    assert "Unset HDF5_MPI_OPT_TYPES" in finding["advice"]


def stripe_problems(box):
    report = box.report("--set", f"lustre-stripes.min-bytes={TABLE}")
    return {finding["problem"]: finding["confidence"] for finding in report.findings("lustre-stripes")}


def test_one_stripe(box, patterns, lustre):
    narrow = trace(box, patterns, "blocks", LD_PRELOAD=lustre, STRIPES=f"1 {MIB // 16}")
    assert stripe_problems(narrow) == {"one-stripe": "likely"}
    assert rules_found(narrow) == []
    wide = trace(box, patterns, "blocks", "cured", LD_PRELOAD=lustre, STRIPES=f"4 {MIB // 16}")
    assert stripe_problems(wide) == {}


def test_ranks_that_share_stripes(box, patterns, lustre):
    stripes = {"LD_PRELOAD": lustre, "STRIPES": f"4 {MIB // 16}"}
    sharing = trace(box, patterns, "columns", **stripes)
    assert stripe_problems(sharing) == {"shared-stripes": "possible"}
    for path in sharing.trace.glob("*.sqlite"):
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE process SET host = 'node' || rank, boot = 'boot' || rank")
            database.execute("UPDATE file SET mode = mode & ~8")
    assert stripe_problems(sharing) == {"shared-stripes": "likely"}
    assert stripe_problems(trace(box, patterns, "columns", "cured", **stripes)) == {}
