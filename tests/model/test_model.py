"""Random workflows against a model of the truth. judge.py runs any number of further seeds."""

import pytest
from judge import Judge
from truth import Truth
from workflows import generate, shrink

SEEDS = 50
A, B = ("a.h5", "x"), ("b.h5", "x")
MAKE = [("create", A, 6, True, 1)]
GATHER = [("gather", (A,), B, True, None)]
USE = [("read", B, 0, None, 1, 3)]


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with Judge(tmp_path_factory.mktemp("model").resolve()) as judge:
        yield judge


def test_no_false_certain_finding_and_no_missing_edge(judge):
    failures = [text for seed in range(SEEDS) if (text := judge.failure(seed))]
    assert not failures, "\n".join(failures)
    assert all(judge.checked[kind] >= 5 for kind in ("edges", "removable steps", "unused-output"))


@pytest.mark.parametrize(
    ("later", "can_go"),
    [(("touch", "a.h5"), True), (("resize", ("a.h5", "x"), 2), False), (("rm", "a.h5"), False)],
)
def test_the_rerun_tells_a_needed_step(judge, later, can_go):
    workflow = [MAKE, GATHER, [later], USE]
    assert judge.can_go(workflow, Truth().run(workflow), 1, {(1, 0)}) == can_go


COPIERS = {"gather": GATHER, "H5Ocopy": [("copy_object", A, B)], "cp": [("cp", "a.h5", "b.h5")]}
LATER = {
    "source shrinks": ("resize", A, 2),
    "source is overwritten": ("overwrite", A, 1, 2, 7),
    "source is deleted": ("delete", A),
    "source is renamed": ("rename", A, "y"),
    "source is moved": ("mv", "a.h5", "c.h5"),
    "source is made anew": ("truncate", "a.h5"),
    "copy grows": ("append", B, 2, 7),
    "copy shrinks": ("resize", B, 2),
    "copy is overwritten": ("overwrite", B, 1, 2, 7),
    "copy gets a name": ("hard_link", B, "y"),
    "copy gets a neighbour": ("create", ("b.h5", "y"), 3, False, 7),
    "copy is read as bytes": ("slurp", "b.h5"),
}


def removable_steps(judge, workflow):
    before = judge.checked["removable steps"]
    assert judge.faults(workflow, seed=1) == []
    return judge.checked["removable steps"] - before


@pytest.mark.parametrize("copier", COPIERS)
def test_whatever_is_done_later_to_a_copy_or_its_source_keeps_the_step(judge, copier):
    assert removable_steps(judge, [MAKE, COPIERS[copier], [("touch", "a.h5")], USE]) == 1
    workflows = {name: [MAKE, COPIERS[copier], [later], USE] for name, later in LATER.items()}
    assert [name for name, workflow in workflows.items() if removable_steps(judge, workflow)] == []


@pytest.mark.parametrize(
    "later",
    [
        [("overwrite", ("b.h5", "y"), 0, 2, 7)],
        [("delete", ("b.h5", "y"))],
        [("rename", ("b.h5", "y"), "z")],
    ],
)
def test_a_dataset_that_was_copied_empty_may_be_needed(judge, later):
    make = [*MAKE, ("create", ("a.h5", "y"), 4, False, None)]
    assert removable_steps(judge, [make, COPIERS["cp"], later, USE]) == 0


@pytest.mark.parametrize(
    "edit", [("resize", A, 2), ("delete", A), ("rename", A, "y"), ("overwrite", A, 0, 8, 7), ("rm", "a.h5")]
)
def test_a_copy_holds_what_its_source_did_at_that_moment(judge, edit):
    again = [] if edit[0] == "rm" else [[("cp", "a.h5", "c.h5")], [("slurp", "c.h5")]]
    assert judge.faults([MAKE, [("append", A, 2, 5)], COPIERS["cp"], [edit], *again, USE], seed=1) == []


ONCE_WRONG = {
    "the copy of an array that was emptied": [
        MAKE,
        [("resize", A, 0)],
        COPIERS["cp"],
        [("truncate", "b.h5")],
    ],
    "a copy that its own step copies on": [
        MAKE,
        [("copy_object", A, B), ("copy_object", B, ("c.h5", "x"))],
        [("overwrite", ("c.h5", "x"), 0, 6, 7)],
    ],
    "a file whose datasets nobody opened": [
        MAKE,
        [("pipe", "a.h5", "c.h5"), ("pipe", "c.h5", "b.h5")],
        [("slurp", "b.h5")],
        [("delete", B)],
    ],
}


@pytest.mark.parametrize("name", ONCE_WRONG)
def test_what_random_workflows_have_found(judge, name):
    assert judge.faults(ONCE_WRONG[name], seed=1) == []


def test_what_fails_is_shrunk():
    def copies(workflow):
        return any(action[0] == "cp" for step in workflow for action in step)

    workflow = next(filter(copies, map(generate, range(SEEDS))))
    small = shrink(workflow, copies)
    assert copies(small) and sum(map(len, small)) <= 3 < sum(map(len, workflow))
