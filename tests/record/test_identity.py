"""Options, the names of tasks, and which processes are one task."""

from pathlib import Path

import pytest
from sandbox import PREFIX, Sandbox


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return [Sandbox(tmp_path_factory.mktemp("rows")).compile("tests/record/rows.c"), "out", 1]


def names(box):
    return [name for (name,) in box.query("SELECT name FROM task")]


def task_count(box):
    return len(set(box.query("SELECT key FROM task")))


@pytest.mark.parametrize(
    "variables, name",
    [
        ({}, "rows"),
        ({"DAYU_TASK": " 'my task' ", "CURR_TASK": "old"}, "my task"),
        ({"CURR_TASK": "old", "SLURM_JOB_NAME": "job"}, "old"),
        ({"SLURM_JOB_NAME": "relax"}, "relax"),
        ({"SLURM_JOB_NAME": "wrap"}, "rows"),
        ({"SLURM_JOB_NAME": "nf-ALIGN_(sample_3)"}, "ALIGN"),
        ({"PBS_JOBNAME": "relax"}, "relax"),
        ({"JOB_NAME": "a build server's"}, "rows"),
        ({"DAYU_TASK": "../a/b\udcff"}, b"../a/b\xff"),
    ],
)
def test_names(box, program, variables, name):
    assert box.traced("", program, **variables).stderr == ""
    assert names(box) == [name]


@pytest.mark.parametrize("header", ["### ---\n### name: 'QC:ALIGN (2)'", "# NEXTFLOW TASK: QC:ALIGN (2)"])
def test_nextflow_names_its_process(box, program, header):
    (box / ".command.run").write_text(f"#!/bin/bash\n{header}\n")
    box.traced("", program, SLURM_JOB_NAME="the pipeline")
    assert names(box) == ["QC:ALIGN"]


def test_a_name_set_after_the_import_counts(box):
    box.traced("", 'os.environ["CURR_TASK"] = "late"; h5py.File("x.h5", "w")')
    assert names(box) == ["late"]


def test_the_connector_string_beats_the_variables(box, program):
    string = "dayu under_vol=0;under_info={};path='my trace/'; level=2;format=;task = sim; content=on;"
    assert box.traced("other", program, HDF5_VOL_CONNECTOR=string, DAYU_RUN="monday").stderr == ""
    box.trace = box / "my trace"
    assert box.query("SELECT name, content, run FROM task, process") == [("sim", 1, "monday")]


@pytest.mark.parametrize("connector, name", [("dayu;", "t"), ("dayu;task=a", "a"), ("dayu, task=a", "a")])
def test_options_may_follow_without_a_space(box, program, connector, name):
    assert box.traced("t", program, HDF5_VOL_CONNECTOR=connector).stderr == ""
    assert names(box) == [name]


def test_a_launcher_does_not_name_the_task(box, program):
    (box / "mpiexec").write_text('#!/bin/sh\nshift 4; exec "$@"\n')
    (box / "mpiexec").chmod(0o755)
    box.run(["dayu-run", "--dir", box.trace, "./mpiexec", "-n", 1, "--bind-to=core", "-l=1", *program])
    assert names(box) == ["rows"]


def test_a_bad_option_costs_one_warning(box, program):
    (warning,) = box.traced("job", program, HDF5_VOL_CONNECTOR="dayu taks=sim").stderr.splitlines()
    assert "'taks'" in warning and "'task'" in warning
    assert box.query("SELECT text FROM event WHERE kind = 9") == [(warning.removeprefix("dayu: "),)]
    assert box.query("SELECT lossy FROM process") == [(0,)]


def test_the_default_folder_ignores_a_later_chdir(box):
    box.traced("job", 'os.mkdir("sub"); os.chdir("sub"); h5py.File("x.h5", "w")', DAYU_DIR="")
    assert len(list((box / "dayu-trace").glob("*.sqlite"))) == 1


def test_an_exec_keeps_the_task(box, program):
    box.traced("job", 'h5py.File("x.h5", "w").close(); os.execv(sys.argv[1], sys.argv[1:])', *program)
    (spool,) = box.trace.glob("*.spool")
    ((key,),) = box.query("SELECT key FROM task")
    assert key.encode() in spool.read_bytes()


def test_a_key_joins_only_the_processes_of_its_name(box, program):
    for name in ("", "job", "other", "other"):
        box.traced(name, program, DAYU_TASK_KEY="0123:job")
    assert sorted(names(box)) == ["job", "job", "other", "other"]
    assert task_count(box) == 3


def test_a_launched_task_is_one_however_its_name_is_typed(box, program):
    box.launched(" 'a: b' ", ["sh", "-c", '"$@"; "$@"', "sh", *program], flags=["--no-posix"])
    assert names(box) == ["a: b", "a: b"] and task_count(box) == 1


@pytest.mark.parametrize(
    "rank, launch, others",
    [
        ("SLURM_PROCID", "SLURM_STEP_ID", {"SLURM_JOB_ID": 7, "SLURM_STEP_NUM_TASKS": 2}),
        ("OMPI_COMM_WORLD_RANK", "PMIX_NAMESPACE", {"OMPI_COMM_WORLD_SIZE": 2}),
    ],
)
def test_the_ranks_of_a_launch_are_one_task(box, program, rank, launch, others):
    for number in range(4):
        box.traced("job", program, **{rank: number % 2, launch: number // 2}, **others)
    assert task_count(box) == 2
    assert sorted(box.query("SELECT rank FROM process")) == [(0,), (0,), (1,), (1,)]


def test_commands_in_an_interactive_step_are_separate_tasks(box, program):
    for _ in range(2):
        box.traced("job", program, SLURM_PROCID=0, SLURM_STEP_ID=0, SLURM_JOB_ID=7, SLURM_STEP_NUM_TASKS=1)
    assert task_count(box) == 2


def test_declared_tasks_need_only_the_header(box):
    program = box.compile(
        "tests/record/tasks.c", f"-I{PREFIX}/include", "-Wall", "-Wextra", "-Werror", "-pthread"
    )
    done = box.run([program])
    assert (done.stdout, done.stderr, box.trace.exists()) == ("untraced\n", "", False)

    assert box.traced("main", [program]).stdout == "traced\n"
    owners = box.query("SELECT f.path, t.name FROM file f JOIN task t ON t.id = f.task")
    assert {Path(path).stem: name for path, name in owners} == {
        "first": "outer",
        "inner": "inner",
        "unjoined": "main",
        "joined": "outer",
        "last": "main",
    }
    spans = box.query("SELECT name, declared, ended > 0 FROM task ORDER BY name")
    assert spans == [("inner", 1, 1), ("main", 0, 0), ("outer", 1, 1)]


def test_the_recorder_brings_no_library_along(box):
    needed = box.run(["readelf", "--dynamic", PREFIX / "lib/libdayu.so"]).stdout
    assert "libc.so" in needed and "sqlite" not in needed
    exported = box.run(
        ["nm", "--dynamic", "--defined-only", "--format=posix", PREFIX / "lib/libdayu.so"]
    ).stdout
    assert all(line.startswith("dayu_") for line in exported.splitlines())
