"""Options, errors, output files and the terminal."""

import json
import os
import pty
import re
import subprocess

import pytest
from sandbox import Sandbox
from steps import READ, WRITE


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("traced"))
    box.traced("make \x1b[2J\n数据", WRITE, "a.h5", "used", "idle")
    box.traced("use \udcff", READ, "a.h5", "used")
    return box


def test_every_command_has_help(box):
    commands = re.findall(r"^  ([a-z]+) ", box.analyze("--help").stdout, re.MULTILINE)
    assert {"report", "graph", "io", "timeline", "diff", "merge", "blocks", "virtualize"} <= set(commands)
    for command in commands:
        assert f"dayu-analyze {command}" in box.analyze(command, "--help").stdout
    assert re.fullmatch(r"dayu-analyze \d+\.\d+\.\d+\n", box.analyze("--version").stdout)


@pytest.mark.parametrize(
    "words, hint",
    [
        (["reprot", "trace"], "'report'"),
        (["report", "trace", "--kepp", "x"], "--keep"),
        (["report", "trace", "-format", "json"], "--format"),
        (["report", "trace", "--format", "jsno"], "'json'"),
        (["report", "trace", "--fail-on", "warn"], "warning"),
        (["report", "trace", "--only", "unused-outputs"], "'unused-output'"),
        (["report", "trace", "--set", "unused-output.min-byte=1"], "'unused-output.min-bytes'"),
        (["report", "trace", "--set", "unused-output.min-bytes=lots"], "such as 64KiB"),
        (["report", "trace", "--output", "report.png"], "text, json"),
        (["report", "trace", "--output", "absent/report.txt"], "absent/report.txt"),
        (["report", "trace", "--output", "/dev/full"], "No space"),
        (["report", "trace", "--output", "a.h5"], "would replace"),
        (["report", "trace", "--only", ""], "names no rule"),
        (["report", "trace", "--fail-on", ""], "warning"),
        (["report", "trace", "--fail-on", "warning,blnd"], "'blind'"),
        (["report", "trace", "--keep", "script0.py", "a.h5"], "--keep 'results/*'"),
        (["diff", "trace", "trace", "--keep", "script0.py", "a.h5"], "--keep 'results/*'"),
        (["report", "trace", "a.h5"], "a.h5 is not a trace"),
        (["diff"], "Usage"),
    ],
)
def test_a_mistake_gets_one_line_with_a_hint(box, words, hint):
    (line,) = box.analyze(*words, status=2).stderr.splitlines()
    assert hint in line


def test_fail_on_and_the_choice_of_rules(box):
    box.analyze("report", "trace", "--fail-on", "warning", status=1)
    box.analyze("report", "trace", "--fail-on=note", "--only", "Unused_Output", status=1)
    box.analyze("report", "trace", "--fail-on", "warning", "--ignore", "unused-output, small-io", status=0)
    box.analyze("report", "trace", "--fail-on", "blind", status=0)
    box.analyze("report", "trace", "--fail-on", "Blind, warning", status=1)


def test_the_extension_picks_the_format_and_a_failure_keeps_the_old_file(box):
    assert box.analyze("report", "trace", "--output", "out.JSON").stdout == ""
    box.analyze("report", "absent", "--output", "out.JSON", status=2)
    assert json.loads((box / "out.JSON").read_text())["format"] == 1
    assert list(box.folder.glob("*.tmp")) == []


def test_names_stay_text(box):
    assert {task["name"] for task in box.report()["tasks"]} == {"make \x1b[2J\n数据", "use \\xff"}
    text = box.analyze("report", "trace", "--all").stdout
    assert "make \\x1b[2J\\x0a数据" in text and "\x1b" not in text


@pytest.mark.parametrize("columns", [40, 80])
def test_the_report_fits_the_width(box, columns):
    lines = box.analyze("report", "trace", "--all", COLUMNS=columns).stdout.splitlines()
    assert columns - 15 < max(map(len, lines)) <= columns


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_colour_only_on_a_terminal_that_wants_it(box, no_color, coloured):
    screen, terminal = pty.openpty()
    environment = box.environment(TERM="xterm", NO_COLOR=no_color)
    subprocess.run(["dayu-analyze", "report", box.trace], stdout=terminal, env=environment, check=True)
    os.close(terminal)
    shown = os.read(screen, 1 << 16)
    os.close(screen)
    assert b"I/O takes" in shown and (b"\x1b[" in shown) == coloured
