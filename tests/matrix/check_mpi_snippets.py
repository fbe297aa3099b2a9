"""The code in each action for MPI works as printed. follow/ has one slow program in three languages.
A block between the marks "<FILE" and ">" is replaced by the code of the action about that file."""

import re
import shutil
import sys
import textwrap
from pathlib import Path

import pytest
from mpi import ANY_GAIN, RULES, mpiexec
from sandbox import SOURCE

PARTS = ["transfers", "gathered", "lopsided"]
KINDS = {
    "columns.h5": "use-collective",
    "rows.h5": "use-collective",
    "converted.h5": "use-collective",
    "halves.h5": "use-collective",
    "whole.h5": "read-and-broadcast",
    "stations.h5": "collective-metadata",
    "gathered.h5": "parallel-writers",
    "lopsided.h5": "balance-writers",
}
FLAGS = ["--only", RULES, "--set", "same-metadata.min-reads=300", *ANY_GAIN]
BLOCK = re.compile(r"^( *)\S+ <(\w+\.h5)\n.*?^ *\S+ >\n", re.MULTILINE | re.DOTALL)


def command_for(box, source):
    if source.suffix == ".py":
        pytest.importorskip("mpi4py", reason="this environment has no parallel h5py")
        return [sys.executable, source]
    if source.suffix == ".c":
        return [box.compile(source, "-g", "-lmpi")]
    mpi = "-lmpi_mpifh" if Path(sys.prefix, "lib/libmpi_mpifh.so").exists() else "-lmpifort"
    return [box.compile(source, "-g", "-ffree-line-length-none", "-lhdf5_fortran", mpi, compiler="gfortran")]


def actions_of(box, command, *parts):
    box.trace = box / f"trace{next(box.numbers)}"
    box.launched("solve", mpiexec(2, *command, *parts))
    return {Path(action["objects"][0]["file"]).name: action for action in box.report(*FLAGS)["actions"]}


@pytest.mark.parametrize("name", ["ranks.c", "ranks.f90", "ranks.py"])
def test_following_every_action(box, name):
    box.run(mpiexec(1, box.compile("tests/matrix/patterns.c", "-DROWS=4096", "-lmpi"), "input"))
    for copy in "halves.h5", "whole.h5", "stations.h5":
        shutil.copy(box / "in.h5", box / copy)
    source = Path(shutil.copy(SOURCE / "tests/matrix/follow" / name, box.folder))
    command = command_for(box, source)
    actions = {file: action for part in PARTS for file, action in actions_of(box, command, part).items()}
    assert {file: action["kind"] for file, action in actions.items()} == KINDS

    text = source.read_text()
    for block in BLOCK.finditer(text):
        first, last = (text.count("\n", 0, place) for place in block.span())
        frames = [frame for site in actions[block[2]]["sites"] for frame in (site, *site["callers"][:1])]
        assert any(first <= frame["line"] <= last + 1 for frame in frames), block[2]

    outputs = [box / file for file in KINDS if file not in ("halves.h5", "whole.h5", "stations.h5")]
    for output in outputs:
        output.rename(output.with_suffix(".before"))
    source.write_text(
        BLOCK.sub(lambda block: textwrap.indent(actions[block[2]]["code"], block[1]) + "\n", text)
    )
    assert actions_of(box, command_for(box, source), *PARTS) == {}
    assert set(box.query("SELECT used FROM parallel_transfers WHERE asked = 'collective'")) == {
        ("collective",)
    }
    for output in outputs:
        box.run(["h5diff", output, output.with_suffix(".before")])


COLUMNS = """
from mpi4py import MPI
rank = MPI.COMM_WORLD.rank
h5py.File("in.h5", driver="mpio", comm=MPI.COMM_WORLD).close()
with h5py.File("in.h5", "{mode}", driver="mpio", comm=MPI.{communicator}) as f:
    x, values = f["x"], np.ones((4096, 64))
{code}
"""


def columns_action(box, code, mode="r", communicator="COMM_WORLD"):
    """Two of three ranks take half of the columns each."""
    pytest.importorskip("mpi4py", reason="this environment has no parallel h5py")
    if not (box / "in.h5").exists():
        box.run("h5py.File('in.h5', 'w')['x'] = np.ones((4096, 128))")
    program = COLUMNS.format(mode=mode, communicator=communicator, code=textwrap.indent(code, "    "))
    box.trace = box / f"trace{next(box.numbers)}"
    box.launched("solve", mpiexec(3, *box.command(program)))
    return next(iter(box.report("--only", "independent-io", *ANY_GAIN)["actions"]), None)


@pytest.mark.parametrize("mode, rest", [("r", ""), ("r+", " = values")])
def test_ranks_that_move_nothing_are_told_to_call(box, mode, rest):
    action = columns_action(box, f"if rank < 2: x[:, 64 * rank:64 * rank + 64]{rest}", mode)
    assert "here 1, must make it with an empty selection" in action["change"]
    busy, idle = (textwrap.indent(part, "    ") for part in re.split("# On the ranks.*", action["code"]))
    assert not columns_action(box, f"if rank < 2:\n{busy}else:{idle}", mode)


def test_ranks_that_open_alone_are_told_to_open_together(box):
    action = columns_action(box, "if rank < 2: x[:, 64 * rank:64 * rank + 64]", communicator="COMM_SELF")
    assert "comm=MPI.COMM_WORLD" in action["code"]


def test_datasets_of_one_function_keep_their_own_cures(box):
    pytest.importorskip("mpi4py", reason="this environment has no parallel h5py")
    box.run("""
        with h5py.File("in.h5", "w") as f:
            f["all"], f["two"], f["alone"] = np.ones((16384, 192)), np.ones((4096, 128)), np.ones((4096, 192))
    """)
    program = """
        from mpi4py import MPI
        rank = MPI.COMM_WORLD.rank
        mine = np.s_[:, 64 * rank:64 * rank + 64]
        with h5py.File("in.h5", driver="mpio", comm=MPI.COMM_WORLD) as f:
            f["all"][mine]
            if rank < 2: f["two"][mine]
        with h5py.File("in.h5", driver="mpio", comm=MPI.COMM_SELF) as f:
            f["alone"][mine]
    """
    box.launched("solve", mpiexec(3, *box.command(program)))
    changes = [action["change"] for action in box.report("--only", "independent-io", *ANY_GAIN)["actions"]]
    assert sorted(("empty selection" in each, "opens the file alone" in each) for each in changes) == [
        (False, True),
        (True, False),
    ]
