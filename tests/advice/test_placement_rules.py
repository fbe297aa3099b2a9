"""The rules about order and placement, the critical path and the plan."""

import h5py
import numpy as np
import pytest
from sandbox import Sandbox

# Arguments: "<a" reads a.h5, "<a:2" the third quarter of it, ">a" creates it, "+a" adds a dataset
# to it, "-a" removes it, "~a" renames it to b.h5, and a number is seconds of work.
STEP = """
    import time
    for word in sys.argv[1:]:
        name, _, quarter = word[1:].partition(":")
        if word[0] == "<":
            start = int(quarter or 0) * 50_000
            h5py.File(name + ".h5")["x"][start : start + 50_000 if quarter else None]
        elif word[0] == ">":
            h5py.File(name + ".h5", "w")["x"] = rng.random(200_000)
        elif word[0] == "+":
            h5py.File(name + ".h5", "a")[f"y{os.getpid()}"] = 1
        elif word[0] == "-":
            os.remove(name + ".h5")
        elif word[0] == "~":
            os.rename(name + ".h5", "b.h5")
        else:
            time.sleep(float(word))
"""
MEGABYTES = 200_000 * 8
ANY_SAVING = ("--set", "independent-tasks.min-seconds=0")


def play(box, script, launched=True):
    """Each line is a stage's name and its steps."""
    for line in script.strip().splitlines():
        name, *steps = line.split()
        (box.launched if launched else box.traced)(name, STEP, *steps)


def independent(report):
    return [{report.stage_of[task] for task in f["tasks"]} for f in report.findings("independent-tasks")]


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("placement"))
    for name in "early", "late":
        with h5py.File(box / f"{name}.h5", "w") as file:
            file["x"] = np.arange(200_000.0)
    play(
        box,
        """
        first  <early >shared >sliced >lingers >removed >kept
        second <shared <sliced:0 <lingers <removed <kept -removed >two
        third  <shared <sliced:1 <two >three 0.5
        aside  <shared <sliced:2 >side
        last   <shared <sliced:3 <three <side <late >result 0.5
        """,
    )
    return box


@pytest.fixture(scope="module")
def report(traced):
    return traced.report(
        "--keep", "kept.h5", "--keep", "result.h5", "--set", "disposable-data.min-share=30%", *ANY_SAVING
    )


def test_shared_input(report):
    (finding,) = report.findings("shared-input")
    assert report.subjects("shared-input") == {"shared.h5:/x"}
    assert (len(finding["tasks"]), finding["bytes"]) == (4, 3 * MEGABYTES)


def test_late_input(report):
    assert report.subjects("late-input") == {"late.h5"}


def test_disposable_data(report):
    assert report.subjects("disposable-data") - {"two.h5"} == {"early.h5", "lingers.h5"}
    (staged,) = [f for f in report.findings("disposable-data") if "early.h5" in f["message"]]
    assert "drop only a staged copy" in staged["advice"]
    assert all(f["peak_after"] < f["peak_before"] for f in report.findings("disposable-data"))


def test_a_short_wait_is_not_worth_staging(traced):
    report = traced.report(
        "--set", "late-input.min-seconds=1000", "--set", "disposable-data.min-seconds=1000"
    )
    assert not report.findings("late-input") + report.findings("disposable-data")


def test_independent_tasks(report):
    assert independent(report) == [{"third", "aside"}]
    assert report.findings("independent-tasks", confidence="likely")


def test_critical_path(report):
    path = report["critical_path"]
    assert [report.stage_of[task] for task in path["tasks"]] == ["first", "second", "third", "last"]
    assert 1 < path["seconds"] < sum(stage["seconds"] for stage in report["stages"])


def test_stages(report):
    first = report["stages"][0]
    assert (first["name"], first["bytes_read"], first["bytes_written"]) == ("first", MEGABYTES, 5 * MEGABYTES)
    assert 0 < first["io_seconds"] < first["seconds"]


def test_plan(report):
    files = {entry["file"].rsplit("/", 1)[1]: entry for entry in report["plan"]}
    roles = {name: files[f"{name}.h5"]["role"] for name in ("late", "shared", "kept", "result")}
    assert roles == {"late": "input", "shared": "intermediate", "kept": "output", "result": "output"}
    assert report.stage_of[files["late.h5"]["stage_in"]["before"]] == "last"
    assert report.stage_of[files["kept.h5"]["stage_out"]["after"]] == "second"
    assert files["shared.h5"]["stage_in"] is files["shared.h5"]["stage_out"] is None
    assert len(files["shared.h5"]["keep_local"]["tasks"]) == 5
    assert round(report["peak_storage"]["before"] / MEGABYTES) == 10
    assert round(report["peak_storage"]["after"] / MEGABYTES) == 6


def test_conflicts_keep_stages_in_turn(box):
    play(
        box,
        """
        create   >a
        add      +a
        add_more +a
        read     <a >c
        rename   ~a >d
        use      <b
        remove   -b >e
        recreate >b
        replace  >b
        """,
    )
    assert independent(box.report(*ANY_SAVING)) == []


def test_a_task_that_runs_beside_them_can_link_two_stages(box):
    step = box.command(STEP)
    relay = f"""
        import subprocess
        def stage(name, *steps):
            subprocess.run({step} + list(steps), env=os.environ | {{"DAYU_TASK": name}}, check=True)
        stage("first", ">a")
        h5py.File("b.h5", "w")["x"] = h5py.File("a.h5")["x"][...] + 1
        stage("second", "<b")
    """
    box.traced("relay", relay)
    report = box.report(*ANY_SAVING)
    assert report.edges == {("first", "relay"), ("relay", "second")}
    assert independent(report) == []


def test_without_plain_files_independence_is_only_possible(box):
    play(box, "one >a \n two >b \n three >c", launched=False)
    report = box.report(*ANY_SAVING)
    assert independent(report) == [{"one", "two", "three"}]
    assert report.findings("independent-tasks", severity="note", confidence="possible")
    assert "Plain files were not traced" in str(report.findings("independent-tasks"))


def test_tasks_of_one_program_may_share_memory(box):
    box.launched(
        "driver",
        """
        import dayu
        for name in "one", "two":
            with dayu.task(name), h5py.File(name + ".h5", "w") as f:
                f["x"] = 1
        """,
    )
    assert independent(box.report(*ANY_SAVING)) == []


def test_a_short_stage_between_them_does_not_hide_two_long_ones(box):
    play(box, "train >model 1.5 \n plot <model >picture \n infer >scores 1.5")
    report = box.report("--set", "independent-tasks.min-seconds=1.5")
    assert independent(report) == [{"train", "infer"}]


def test_a_reader_that_died_may_have_needed_more(box):
    play(box, "write >a")
    box.launched("read", 'h5py.File("a.h5")["x"][:10]; os.abort()', status=None)
    assert box.report("--keep", "result.h5").verdicts("partly-used") == {"a.h5:/x": "note possible"}


def test_the_plan_loses_nothing_that_may_be_a_result(box):
    box.run(STEP, ">edited")
    play(box, "write >source >part >whole +edited")
    box.launched(
        "finish",
        """
        with h5py.File("edited.h5") as edited:
            [dataset[...] for dataset in edited.values()]
        h5py.File("part.h5")["x"][:1000], h5py.File("whole.h5")["x"][...]
        h5py.File("marker.h5", "w").attrs["done"] = True
        source = h5py.File("source.h5")["x"]
        layout = h5py.VirtualLayout(source[...].shape, "f8")
        layout[:] = h5py.VirtualSource(source)
        h5py.File("view.h5", "w").create_virtual_dataset("x", layout)
        """,
    )
    leaving = {entry["file"].rsplit("/", 1)[1] for entry in box.report()["plan"] if entry["stage_out"]}
    assert leaving == {"edited.h5", "part.h5", "marker.h5", "source.h5", "view.h5"}
