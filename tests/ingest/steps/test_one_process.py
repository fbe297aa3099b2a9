"""One workflow gets one answer, however its work is laid out inside a process."""

import json
import shutil
import textwrap

import pytest
from survey import EDGES, PROGRAMS, known_answer, lines_of, named_answer, step_edges, unread_site

REST = "\nstack()\nsummarize()\n"
CALLS = "for number in range(3):\n    measure(number)" + REST
DRIVERS = {
    "calls": CALLS,
    "main": "def main():\n" + textwrap.indent(CALLS, "    ") + "main()",
    "wrapped": "def timed(job, *words):\n    job(*words)\n"
    "for job in [(measure, 0), (measure, 1), (measure, 2), (stack,), (summarize,)]:\n    timed(*job)",
    "threads": "with futures.ThreadPoolExecutor(2) as pool:\n    list(pool.map(measure, range(3)))" + REST,
    "forked": "with get_context('fork').Pool(2) as pool:\n    pool.map(measure, range(3))" + REST,
    "spawned": "with futures.ProcessPoolExecutor(2, get_context('spawn')) as pool:\n"
    "    list(pool.map(measure, range(3)))" + REST,
    "dask": "import dask\ndask.compute([dask.delayed(measure)(number) for number in range(3)])" + REST,
}
HEADER = """
from concurrent import futures
from multiprocessing import get_context
from survey import *
if __name__ == "__main__":
"""
CELLS = [
    "import h5py, numpy as np\nrng = np.random.default_rng(0)",
    """for number in range(3):
    with h5py.File(f"part{number}.h5", "w") as part:
        part["signal"] = rng.random(1 << 20)
        part["residual"] = rng.random(1 << 20)  # unread""",
    """signals = [h5py.File(f"part{number}.h5")["signal"][:] for number in range(3)]
with h5py.File("stack.h5", "w") as stacked:
    stacked["signal"] = np.concatenate(signals)""",
    """with h5py.File("stack.h5") as stacked, open("summary.txt", "w") as summary:
    print(stacked["signal"][:].std(), file=summary)""",
]


def run(box, *command):
    return box.run(["dayu-run", "--dir", box.trace, *command], HOME=box.folder)


def drive(box, driver, *flags):
    shutil.copy(PROGRAMS / "survey.py", box.folder)
    (box / "driver.py").write_text(HEADER + textwrap.indent(driver, "    "))
    run(box, *flags, "python", "driver.py")


@pytest.mark.parametrize("driver", DRIVERS)
def test_python_functions(box, driver):
    drive(box, DRIVERS[driver])
    site = unread_site(named_answer(box))
    assert (site["file"], site["function"]) == (str(box / "survey.py"), "measure")


def test_a_step_after_the_threads_did_not_queue_with_them(box):
    drive(box, DRIVERS["threads"].replace("range(3)", "range(12)"))
    report = box.report("--set=serialized-threads.min-seconds=0", "--set=serialized-threads.busy-share=0")
    (finding,) = report.findings("serialized-threads")
    assert {step.split("#")[0] for step in finding["steps"]} == {"measure"}


def test_a_driver_that_hands_its_own_data_to_another_program(box):
    drive(
        box,
        "import subprocess\nfor number in range(3):\n    measure(number)\n"
        "subprocess.run(['python', 'survey.py', 'stack'])\nsummarize()",
    )
    report = known_answer(box)
    assert step_edges(report) == {("measure", "survey"), ("survey", "summarize")}
    steps = {step["name"]: step for step in report["steps"]}
    assert steps["survey"]["end"] <= steps["summarize"]["start"]


def test_without_sites_a_process_is_cut_where_it_reads_its_own_files(box):
    drive(box, CALLS, "--no-sites")
    report = known_answer(box)
    assert len(step_edges(report)) == len(EDGES)
    assert not any(finding["sites"] for finding in report["findings"])


def test_a_flat_script(box):
    (box / "flat.py").write_text("\n".join(CELLS))
    run(box, "python", "flat.py")
    report = known_answer(box)
    assert step_edges(report) == {("flat", "flat:7"), ("flat:7", "flat:10")}
    assert "unread" in lines_of(unread_site(report))[0]


def test_a_flat_script_that_opens_its_output_first(box):
    gather = """with h5py.File("stack.h5", "w") as stacked:
    stacked["signal"] = np.concatenate([h5py.File(f"part{n}.h5")["signal"][:] for n in range(3)])"""
    (box / "flat.py").write_text("\n".join([*CELLS[:2], gather, CELLS[3]]))
    run(box, "python", "flat.py")
    assert step_edges(known_answer(box)) == {("flat", "flat:7"), ("flat:7", "flat:9")}


def test_modules_that_are_run_by_their_main(box):
    for name, code in zip(("measure", "stack", "summarize"), CELLS[1:], strict=True):
        (box / f"{name}.py").write_text(f"{CELLS[0]}\ndef main():\n{textwrap.indent(code, '    ')}")
    (box / "driver.py").write_text(
        "import measure, stack, summarize\nmeasure.main()\nstack.main()\nsummarize.main()"
    )
    run(box, "python", "driver.py")
    named_answer(box)


CLUSTER = """
import xarray as xr, dask.array as da, distributed
def make():
    fields = {name: ("x", da.random.random(1 << 21, chunks=1 << 19)) for name in ("used", "spare")}
    xr.Dataset(fields).to_zarr("fields.zarr")  # unread
def label():
    xr.open_zarr("fields.zarr").used.assign_attrs(units="K").to_zarr("labelled.zarr")
def square():
    (xr.open_zarr("labelled.zarr").used ** 2).to_zarr("squares.zarr")
if __name__ == "__main__":
    with distributed.Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        make()
        label()
        square()
"""


def test_the_workers_of_a_dask_cluster_work_for_the_steps_of_its_client(box):
    box.launched("cluster", CLUSTER)
    report = box.report()
    assert [step["id"] for step in report["steps"]] == ["make#1", "label#1", "square#1"]
    assert step_edges(report) == {("make", "label"), ("label", "square")}
    assert "unread" in lines_of(unread_site(report))[0]
    (copy,) = report.findings("redundant-copy")
    assert "attributes" in copy["needed_because"], "the workers only copy, but the client adds units"


def save_notebook(path, sources):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [cell | {"source": source} for source in sources]
    path.write_text(json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}))


def test_a_notebook_for_each_stage(box):
    for name, code in zip(("measure", "stack", "summarize"), CELLS[1:], strict=True):
        save_notebook(box / f"{name}.ipynb", [CELLS[0], code])
    run(box, "jupyter", "execute", "measure.ipynb", "stack.ipynb", "summarize.ipynb")
    assert step_edges(known_answer(box)) == EDGES


def test_a_notebook(box):
    save_notebook(box / "survey.ipynb", CELLS)
    run(box, "jupyter", "execute", "survey.ipynb")
    report = known_answer(box)
    assert step_edges(report) == {("cell 2", "cell 3"), ("cell 3", "cell 4")}
    assert report["critical_path"]["steps"] == ["cell 2#1", "cell 3#1", "cell 4#1"]
    site = unread_site(report)
    assert (site["file"], site["line"]) == (str(box / "survey.ipynb"), 4)
    assert "# unread" in box.analyze("report", box.trace).stdout


@pytest.mark.parametrize(
    ("source", "compiler", "flags"),
    [
        ("survey.c", "cc", ["-O0"]),
        ("survey.c", "cc", ["-O2", "-fomit-frame-pointer"]),
        ("survey.c", "c++", []),
        ("survey.f90", "gfortran", ["-lhdf5_fortran"]),
    ],
)
def test_compiled_functions(box, source, compiler, flags):
    run(box, box.compile(PROGRAMS / source, "-g", *flags, compiler=compiler))
    assert unread_site(named_answer(box))["function"] == "save"


def test_without_debug_information_functions_are_named(box):
    run(box, box.compile(PROGRAMS / "survey.c", "-O0"))
    report = known_answer(box)
    assert step_edges(report) == EDGES
    assert (unread_site(report)["function"], unread_site(report)["line"]) == ("save", None)
    assert "-g" in box.analyze("report", box.trace).stdout


def test_a_stripped_program(box):
    run(box, box.compile(PROGRAMS / "survey.c", "-s"))
    assert unread_site(known_answer(box))["file"] == str(box / "survey")


def test_helpers_that_fill_one_file_are_one_step(box):
    box.launched(
        "model",
        """
        def add(name):
            with h5py.File("state.h5", "a") as state:
                state[name] = rng.random(1000)
        def ocean(): add("ocean")
        def ice(): add("ice")
        ocean(); ice()
        """,
    )
    assert [step["name"] for step in box.report()["steps"]] == ["model"]


def test_steps_of_one_process_are_never_advised_to_run_together(box):
    drive(box, "import time\nfor number in range(3):\n    measure(number)\n    time.sleep(0.2)" + REST)
    assert not box.report().findings("independent-tasks")


def test_a_function_that_can_go_saves_only_its_own_time(box):
    """It is the parent's first, and follows both the pool and the parent's own computing."""
    drive(box, "import time\n" + DRIVERS["forked"].replace(REST, "\ntime.sleep(0.3)" + REST))
    report = named_answer(box)
    (stack,) = (step for step in report["steps"] if step["name"] == "stack")
    assert all(step["end"] <= stack["start"] for step in report["steps"] if step["name"] == "measure")
    (action,) = (action for action in report["actions"] if action["kind"] == "remove-step")
    assert action["seconds"] <= stack["end"] - stack["start"] - 0.25
    assert "leaves in memory" in box.analyze("report", box.trace).stdout


NESTED = """
import h5py
def {first}():
    with h5py.File("grid.h5", "w") as f: f["x"] = range(1000)
def identify():
    with h5py.File("grid.h5") as grid, h5py.File("found.h5", "w") as f: f["x"] = grid["x"][:] + 1
def find():
    {first}()
    identify()
def track():
    with h5py.File("found.h5") as found, h5py.File("tracks.h5", "w") as f: f["x"] = found["x"][:] + 1
find()
track()
"""


@pytest.mark.parametrize(
    ("first", "steps"), [("precompute_grid", ["find", "track"]), ("regrid", ["regrid", "identify", "track"])]
)
def test_what_sets_a_job_up_is_part_of_it(box, first, steps):
    (box / "nested.py").write_text(NESTED.format(first=first))
    run(box, "python", "nested.py")
    assert [step["name"] for step in box.report()["steps"]] == steps


def test_the_time_of_a_function_that_can_go_is_a_bound(box):
    drive(box, CALLS)
    text = box.analyze("report", box.trace, "--set=action.min-seconds=0", "--set=action.min-share=0").stdout
    assert "Remove stack, which only copies: saves up to" in text
