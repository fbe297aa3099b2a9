"""One workflow gets one answer, however its programs are started."""

import json
import shutil

import pytest
from survey import EDGES, JOBS, PROGRAMS, known_answer, named_answer, step_edges

COMMANDS = [f"./survey {job}" for job in JOBS]
MAKEFILE = """
summary.txt: stack.h5 ; ./survey summarize
stack.h5: part0.h5 part1.h5 part2.h5 ; ./survey stack
part%.h5: ; ./survey measure $*
"""
SNAKEFILE = """
rule summarize:
    input: "stack.h5"
    output: "summary.txt"
    shell: "LAUNCHER ./survey summarize"
rule stack:
    input: expand("part{n}.h5", n=range(3))
    output: "stack.h5"
    shell: "LAUNCHER ./survey stack"
rule measure:
    output: "part{n}.h5"
    shell: "LAUNCHER ./survey measure {wildcards.n}"
"""
DRIVERS = {
    "shell": ["bash", "-c", "; ".join(COMMANDS)],
    "logged": ["sh", "-c", " && ".join(f"{command} >> run.log 2>&1" for command in COMMANDS)],
    "background": ["bash", "-c", " & ".join(COMMANDS[:3]) + " & wait; " + "; ".join(COMMANDS[3:])],
    "xargs": ["sh", "-c", "seq 0 2 | xargs -n1 -P2 ./survey measure; ./survey stack; ./survey summarize"],
    "make": ["make", "-j2"],
    "python": ["python", "-c", f"import os\nfor command in {COMMANDS}: os.system(command)"],
    "touching": ["bash", "-c", "; ".join(f"{command}; sleep 0.02; touch *.h5" for command in COMMANDS)],
}
BATCH_JOB = {"SLURM_JOB_NAME": "night.sh", "SLURM_JOB_ID": 41}
INTERACTIVE = {"SLURM_STEP_ID": 0, "SLURM_PROCID": 0, "SLURM_STEP_NUM_TASKS": 4, "SLURM_PTY_PORT": 4100}


@pytest.fixture
def survey(box):
    box.compile(PROGRAMS / "survey.c", "-g")
    (box / "Makefile").write_text(MAKEFILE)
    return box


def run(box, command, **variables):
    return box.run(["dayu-run", "--dir", box.trace, *command], **variables)


@pytest.mark.parametrize("driver", DRIVERS)
def test_one_launcher_before_a_driver(survey, driver):
    run(survey, DRIVERS[driver])
    report = named_answer(survey)
    assert len(report["tasks"]) == 1
    assert not report["dependencies"]
    assert [step.split("#")[0] for step in report["critical_path"]["steps"]] == [
        "measure",
        "stack",
        "summarize",
    ]


@pytest.mark.parametrize(
    "job", [{}, BATCH_JOB, BATCH_JOB | INTERACTIVE], ids=["none", "batch", "interactive"]
)
def test_a_job_name_merges_no_stages(survey, job):
    for command in COMMANDS:
        run(survey, command.split(), **job)
    assert len(named_answer(survey)["tasks"]) == len(COMMANDS)


def test_the_variables_alone_give_steps_and_sites(survey):
    survey.traced("", DRIVERS["shell"])
    named_answer(survey)


@pytest.mark.skipif(not shutil.which("snakemake"), reason="needs Snakemake")
@pytest.mark.parametrize("where", ["before", "in each rule"])
def test_snakemake(survey, where):
    launcher = "" if where == "before" else "dayu-run --task {rule} --"
    (survey / "Snakefile").write_text(SNAKEFILE.replace("LAUNCHER", launcher))
    command = ["dayu-run"] * (where == "before") + ["snakemake", "--cores", "2"]
    survey.run(command, DAYU_DIR=survey.trace, HOME=survey.folder)
    named_answer(survey)


def test_the_only_step_of_a_named_task_has_its_name(survey):
    for job in JOBS:
        survey.launched(job.split()[0].upper(), ["sh", "-c", f"./survey {job}; true"])
    assert step_edges(known_answer(survey)) == {(a.upper(), b.upper()) for a, b in EDGES}


def test_a_step_starts_at_its_exec(survey):
    survey.run(["sh", "-c", f"sleep 1; exec dayu-run --dir trace {COMMANDS[0]}"])
    (step,) = survey.report()["steps"]
    assert step["end"] - step["start"] < 1


def test_tools_are_shown_by_their_command_lines(box):
    box.run('h5py.File("in.h5", "w")["x"] = rng.random(1000)')
    run(box, ["bash", "-c", "h5repack in.h5 a.h5; h5repack -f GZIP=1 a.h5 b.h5; rm a.h5"])
    graph = box.analyze("graph", box.trace, "--level", "task", "--no-fold").stdout
    timeline = json.dumps(json.loads(box.analyze("timeline", box.trace).stdout))
    for shown in graph, timeline:
        assert "h5repack in.h5 a.h5" in shown
        assert "h5repack -f GZIP=1 a.h5 b.h5" in shown
        assert "bash" not in shown


def test_the_report_finds_the_trace_by_itself(survey):
    survey.run(["dayu-run", *DRIVERS["shell"]])
    here = survey.analyze("report").stdout
    assert "residual" in here
    (survey / "dayu-trace").rename(survey.trace)
    assert survey.analyze("report", DAYU_DIR=survey.trace).stdout == here
    assert "dayu-trace" in survey.analyze("report", status=2).stderr


def test_subcommands_may_be_branches_of_one_function(box):
    (box / "tool.py").write_text(
        "import sys\n"
        "if sys.argv[1] == 'show':\n    print(open('north').read())\n"
        "else:\n    open(sys.argv[1], 'w').write('text')\n"
    )
    box.run(["dayu-run", "--dir", box.trace, "sh", "-c", "python tool.py north; python tool.py south"])
    assert {step["name"] for step in box.report()["steps"] if not step["incidental"]} == {"tool"}
    box.run(["dayu-run", "--dir", box.trace, "python", "tool.py", "show"])
    assert step_edges(box.report()) == {("tool north", "tool show")}


def test_here_documents_are_stages_of_their_own(box):
    write, read = "open('$n.txt', 'w').write('text')", "open('1.txt').read()"
    script = f"for n in 1 2; do python - <<END\n{write}\nEND\ndone; python - <<END\n{read}\nEND"
    box.run(["dayu-run", "--dir", box.trace, "sh", "-c", script])
    steps = [step["name"] for step in box.report()["steps"] if not step["incidental"]]
    assert steps == ["python", "python", "python (2)"]


def test_a_shells_last_command_starts_after_the_one_before(survey):
    """bash becomes that command, whose start is estimated from the time that the process has used."""
    busy = "for ((i = 0; i < 30000; i++)); do :; done"
    run(survey, ["bash", "-c", f"{busy}; {COMMANDS[0]}; {COMMANDS[1]}"])
    first, last = (step for step in survey.report()["steps"] if step["name"] == "survey")
    assert first["command"].endswith("0") and first["end"] <= last["start"]


def test_scripts_of_one_name_are_told_apart_by_their_folders(box):
    write, read = "import sys; open(sys.argv[1], 'w').write('text')", "open('a').read(), open('b').read()"
    for folder, code in ("run1", write), ("run2", write), ("post", read):
        (box / folder).mkdir()
        (box / folder / "main.py").write_text(code)
    run(box, ["sh", "-c", "python run1/main.py a; python run2/main.py b"])
    assert {step["name"] for step in box.report()["steps"]} == {"main"}, "copies are one stage"
    run(box, ["python", "post/main.py"])
    assert step_edges(box.report()) == {("run1/main", "post/main")}


def test_compiling_is_no_part_of_the_data_flow(box):
    (box / "hello.c").write_text('#include "big.h"\nint main(void) { return puts("hello") < 0; }')
    (box / "big.h").write_text("#include <stdio.h>\n" + "/* filler */\n" * 200_000)
    run(box, ["sh", "-c", "for n in 1 2 3 4; do cc hello.c -o hello; done; ./hello > greeting.txt"])
    report = box.report()
    assert [step["name"] for step in report["steps"] if not step["incidental"]] == ["hello"]
    assert {spot["file"] for spot in report["hotspots"]} == {str(box / "greeting.txt")}
    assert not report["findings"]
