"""A report says what it could not see, and only that."""

import shutil
import signal
import subprocess

import pytest
from steps import READ, UPDATE, WRITE

KILLED = "import os; os.kill(os.getpid(), 9)"


def codes(box):
    return [spot["code"] for spot in box.report()["blind_spots"]]


@pytest.fixture
def half_read(box):
    box.launched("make", WRITE, "a.h5", "x", "y")
    box.launched("use", READ, "a.h5", "x")
    return box


def test_steps_that_fail_before_any_io(half_read):
    box = half_read
    assert box.report().verdicts("unused-output") == {"a.h5:/y": "warning likely"}
    box.analyze("report", box.trace, "--fail-on", "blind")
    whole_run = set(box.trace.iterdir())
    for command, status in [
        (["python", "-c", "import no_such_module"], 1),
        (["python", "-c", KILLED], -signal.SIGKILL),
        (["python", "absent.py"], 2),
        (["no-such-program"], 127),
        (["false"], 1),
        (["sh", "-c", "exit 3"], 3),
        (["bash", "-c", "no-such-program; true"], 0),
        (["bash", "-c", "python -c 'import no_such_module'; true"], 0),
        (["bash", "-c", f"python -c '{KILLED}'; true"], 0),
    ]:
        box.launched("broken", command, status=status)
        report = box.report()
        assert [spot["code"] for spot in report["blind_spots"]] == ["failed-step"], command
        assert report.verdicts("unused-output") == {"a.h5:/y": "note possible"}, command
        assert not report["actions"]
        for path in set(box.trace.iterdir()) - whole_run:
            path.unlink()


def test_a_failure_is_the_programs_and_not_its_last_parts(box):
    (box / "both.py").write_text(
        "import h5py, numpy\n"
        "def make():\n    with h5py.File('a.h5', 'w') as f: f['x'] = numpy.ones(9999)\n"
        "def use():\n    with h5py.File('a.h5') as f: f['x'][:]\n"
        "make()\nuse()\nraise SystemExit(1)\n"
    )
    box.launched("both", ["python", "both.py"], status=1)
    report = box.report()
    assert [step["name"] for step in report["steps"]] == ["make", "use"]
    assert "both.py exited with an error" in report["blind_spots"][0]["message"]


def test_the_text_opens_with_what_to_do_and_claims_no_health(box):
    box.launched("broken", ["false"], status=1)
    text = " ".join(box.analyze("report", box.trace, "--fail-on", "action, blind", status=1).stdout.split())
    (spot,) = box.report()["blind_spots"]
    assert text.startswith(f"Blind spot {spot['message']} {spot['advice']}")
    assert "broken" in spot["message"] and "not enough to advise" in text


def test_closed_pipes_and_answers_are_no_failures(box):
    (box / "rows.txt").write_text("row\n" * 500_000)
    for script in (
        "cat rows.txt | head -n 1",
        "set -o pipefail; sort rows.txt | head -n 1",
        "dd if=rows.txt | head -n 1",
        "grep absent rows.txt",
        "cmp rows.txt /dev/null || which no-such-program || true",
    ):
        box.launched("look", ["bash", "-c", script], status=None)
    box.run(["sh", "-c", "dayu-run --dir trace cat rows.txt | head -n 1"])
    report = box.report()
    assert report["complete"] and report["blind_spots"] == []


def test_a_step_that_is_still_running(half_read):
    box = half_read
    command = ["dayu-run", "--dir", box.trace, "python", "-c", "print(flush=True); input()"]
    with subprocess.Popen(
        command, env=box.environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as step:
        step.stdout.readline()
        assert codes(box) == ["still-running"]
        step.communicate(b"\n")
    assert codes(box) == []


@pytest.mark.parametrize(
    "starter",
    [
        "env -i {cat} a.h5",
        "unset LD_PRELOAD HDF5_VOL_CONNECTOR; cat a.h5; true",
        """python -c 'import subprocess; subprocess.run(["cat", "a.h5"], env={{}})'""",
        """python -c 'import subprocess; subprocess.Popen(["cat", "a.h5"], env={{}})'""",
        """python -c 'import os; os.posix_spawn("{cat}", ["cat", "a.h5"], {{}}); os.wait()'""",
        """python -c 'import os; os.posix_spawnp("cat", ["cat", "a.h5"], {{}}); os.wait()'""",
        """python -c 'import os; os.environ.clear(); os.system("cat a.h5")'""",
        """python -c 'from ctypes import pythonapi as c; c.clearenv(); c.popen(b"cat a.h5", b"w")'""",
    ],
)
def test_a_program_that_starts_without_the_variables(half_read, starter):
    half_read.launched("start", ["bash", "-c", f"exec >/dev/null; {starter}".format(cat=shutil.which("cat"))])
    report = half_read.report()
    (spot,) = report["blind_spots"]
    assert spot["code"] == "untraced-step" and "cat a.h5`" in spot["message"]
    assert report.verdicts("unused-output") == {"a.h5:/y": "note possible"}
    assert not report["actions"] and not report["complete"]


def test_a_cleared_environment_that_hides_nothing(half_read):
    launcher = shutil.which("dayu-run", path=half_read.environment()["PATH"])
    for script in (
        "python -c 'import ctypes.util; ctypes.util.find_library(\"c\")'",
        "env -i uname",
        """python -c 'import os; os.system("cat /dev/null")'""",
        """python -c 'import os\ntry: os.posix_spawnp("missing", ["missing"], {})\nexcept OSError: pass'""",
        f"env -i {launcher} --dir {half_read.trace} true",
    ):
        half_read.launched("ask", ["bash", "-c", script])
    assert codes(half_read) == []


def test_a_damaged_trace_file(half_read):
    next(half_read.trace.glob("use*")).write_text("damaged")
    assert codes(half_read) == ["lost-records"]


@pytest.mark.parametrize("touch", [[], ["touch", "a.h5"]], ids=["plain", "then touched"])
def test_an_untraced_edit(box, touch):
    box.launched("make", WRITE, "a.h5", "x")
    box.run(UPDATE, "a.h5", "x")
    box.launched("touch", touch or ["true"])
    box.launched("use", READ, "a.h5", "x")
    (spot,) = box.report()["blind_spots"]
    assert spot["code"] == "untraced-edit" and "a.h5" in spot["message"]


def test_a_new_time_is_no_edit(box):
    box.launched("make", WRITE, "a.h5", "x", "y")
    for chore in "touch a.h5", "touch -d 2001-01-01 a.h5", "python -c 'import os; os.utime(\"a.h5\")'":
        box.launched("chore", ["sh", "-c", f"sleep 0.06; {chore}; head -c 8 a.h5"])
    box.launched("use", READ, "a.h5", "x")
    report = box.report()
    assert not report["blind_spots"] and report.verdicts("unused-output") == {"a.h5:/y": "warning likely"}


@pytest.mark.parametrize(("first", "second"), [(".", "sub/deep"), ("sub/deep", "."), ("sub", "other")])
def test_a_cd_that_splits_the_default_trace(box, first, second):
    for folder in "sub/deep", "other":
        (box / folder).mkdir(parents=True)
    for folder, step in (first, box.command(WRITE, box / "a.h5", "x")), (second, ["cat", box / "a.h5"]):
        box.run(["env", "-C", folder, "dayu-run", *step])
    box.run(["env", "-C", first, "dayu-run", "rm", box / "a.h5"])
    for folder in second, first:
        box.trace = box / folder / "dayu-trace"
        assert codes(box) == ["other-trace"]
    assert box.report().verdicts("unused-output") == {"a.h5:/x": "note possible"}
    together = box.report(box / second / "dayu-trace")
    assert together["blind_spots"] == together.findings("unused-output") == []


def test_the_trace_of_another_run_nearby_is_no_blind_spot(box):
    box.run(WRITE, "input.h5", "x")
    for folder in "before", "after":
        (box / folder).mkdir()
        box.run(["env", "-C", folder, "dayu-run", "cp", "../input.h5", "../output.h5"])
    box.trace = box / "after/dayu-trace"
    assert codes(box) == []
