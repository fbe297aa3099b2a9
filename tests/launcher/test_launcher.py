"""dayu-run: its variables, its statuses and its messages."""

import json
import shutil
import signal
import sys

import pytest
from sandbox import PREFIX

SHOW = [sys.executable, "-S", "-c", "import json, os; print(json.dumps(dict(os.environ)))"]


def variables(box, *flags, **given):
    return json.loads(box.run(["dayu-run", *flags, "--", *SHOW], **given).stdout)


def test_status_and_signals_are_the_commands(box):
    box.launched("t", ["sh", "-c", "exit 7"], status=7)
    box.launched("t", ["sh", "-c", "kill -TERM $$"], status=-signal.SIGTERM)
    assert "absent" in box.launched("t", ["absent"], status=127).stderr
    (box / "text").write_text("")
    assert "text" in box.launched("t", ["./text"], status=126).stderr


@pytest.mark.parametrize(
    "words, message",
    [
        (["--tsak", "a", "true"], "did you mean --task?"),
        (["--dir"], "--dir needs a value"),
        (["--task", "--", "true"], "--task needs a value"),
        (["--content=1", "true"], "takes no value"),
        (["--env", "true"], "runs nothing"),
        ([], "no command"),
    ],
)
def test_mistakes(box, words, message):
    assert message in box.run(["dayu-run", *words], status=2).stderr


def test_help_and_version(box):
    assert "--no-posix" in box.run(["dayu-run", "--help"]).stdout
    assert box.run(["dayu-run", "--version"]).stdout.startswith("dayu-run ")


def test_the_users_paths_are_kept(box):
    (box / "env/lib/hdf5/plugin").mkdir(parents=True)
    given = {"HDF5_PLUGIN_PATH": "/filters", "PYTHONPATH": "/code", "CONDA_PREFIX": box / "env"}
    seen = variables(box, "--dir=t", "--run", "second", "--content", "--no-posix", **given)
    assert {"/filters", str(box / "env/lib/hdf5/plugin")} < set(seen["HDF5_PLUGIN_PATH"].split(":"))
    assert seen["PYTHONPATH"] == f"/code:{PREFIX.resolve()}/lib/dayu/python"
    assert (seen["DAYU_DIR"], seen["DAYU_RUN"], seen["DAYU_CONTENT"]) == (str(box / "t"), "second", "1")
    assert "dayu" not in seen.get("LD_PRELOAD", "")


@pytest.mark.parametrize(
    "before, after",
    [
        ("native", "dayu"),
        ("dayu content=1", "dayu content=1"),
        ("pass_through under_vol=0;under_info={}", "dayu under_vol=1;under_info={under_vol=0;under_info={}}"),
        ("async under_vol=0", "async under_vol=0"),
    ],
)
def test_the_users_connector(box, before, after):
    assert variables(box, HDF5_VOL_CONNECTOR=before)["HDF5_VOL_CONNECTOR"] == after


def test_flags_beat_the_connector_string(box):
    box.launched("flag", ["touch", "a"], HDF5_VOL_CONNECTOR="dayu task=string;path=elsewhere")
    assert box.query("SELECT name FROM task") == [("flag",)]


def test_env_survives_any_name(box):
    name = "it's $HOME; `id`"
    script = 'eval "$(dayu-run --env --dir trace --task "$0")"; cd /; touch "$OLDPWD/a"'
    box.run(["sh", "-c", script, name])
    assert box.query("SELECT name FROM task") == [(name,)]


def test_one_task_below_each_launch(box):
    (box / "job.sh").write_text("touch a; touch b; DAYU_TASK=other touch c")
    for _ in range(2):
        box.run(["dayu-run", "--dir", box.trace, "sh", "job.sh"])
    tasks = set(box.query("SELECT name, key FROM task"))
    assert sorted(name for name, _ in tasks) == ["job", "job", "other", "other"]


def test_a_prefix_with_a_space_and_a_broken_one(box):
    prefix = shutil.copytree(PREFIX, box / "my tools", ignore=shutil.ignore_patterns("dayu-analyze"))
    launcher = [prefix / "bin/dayu-run", "--dir", box.trace]
    code = "h5py.File('a.h5', 'w').close(); open('b', 'w').close()"
    assert box.run(launcher + box.command(code)).stderr == ""
    assert sorted(box.query("SELECT layer FROM file")) == [(0,), (1,)]

    shutil.rmtree(prefix / "lib/dayu/plugin")
    assert "my tools/lib/dayu/plugin" in box.run([*launcher, "true"], status=125).stderr


@pytest.mark.parametrize("wrapper", [[], ["sh", "-c", '"$@"; exit', "sh"]], ids=["direct", "in a script"])
def test_the_trace_keeps_out_of_archives_and_repositories(box, wrapper):
    (box / "work").mkdir()
    (box / "work/data").write_bytes(bytes(1 << 20))
    launcher = ["env", "-C", "work", "dayu-run", *wrapper]
    box.run([*launcher, "tar", "czf", "../t.tgz", "."])
    assert box.run(["tar", "tzf", "t.tgz"]).stdout.split() == ["./", "./data"]
    box.run(["sh", "-ec", "cd work; git init -q; git add -A"], HOME=box.folder)
    assert box.run(["git", "-C", "work", "ls-files"]).stdout.split() == ["data"]
    (box / "empty").mkdir()
    box.run(["env", "-C", "empty", "dayu-run", *wrapper, "git", "clone", "-q", "../work", "."])
