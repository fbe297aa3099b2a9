"""The man pages and completions say what --help says."""

import os
import pty
import re
import select
import shutil
import subprocess

import pytest
from sandbox import PREFIX

SHARE = PREFIX / "share"


def helps(box, program):
    text = box.run([program, "--help"]).stdout
    commands = re.findall(r"^  ([a-z]+)  ", text, re.MULTILINE)
    return [text] + [box.run([program, command, "--help"]).stdout for command in commands]


@pytest.mark.parametrize("program", ["dayu-run", "dayu-analyze"])
def test_every_option_is_in_the_man_pages(box, program):
    options = set(re.findall(r"^  (?:-., )?(--[a-z-]+)", "".join(helps(box, program)), re.MULTILINE))
    assert len(options) > 5
    page = "".join(path.read_text() for path in SHARE.glob(f"man/man1/{program}*.1")).replace("\\-", "-")
    assert [option for option in options if option not in page] == []
    assert f"DaYu {box.run([program, '--version']).stdout.split()[1]}" in page


@pytest.mark.skipif(not shutil.which("groff"), reason="needs groff")
@pytest.mark.parametrize("program", ["dayu-run", "dayu-analyze"])
def test_a_man_page_formats_without_warnings(box, program):
    done = box.run(["groff", "-man", "-Tutf8", "-ww", SHARE / f"man/man1/{program}.1"])
    assert done.stderr == "" and "--" in re.sub(r".\x08|\x1b\[\d+m", "", done.stdout)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("dayu-analyze rep", "report"),
        ("dayu-analyze --ver", "--version"),
        ("dayu-analyze report trace --fai", "--fail-on"),
        ("dayu-analyze graph --format p", "png pdf"),
        ("dayu-analyze graph --level = d", "dataset"),
        ("dayu-analyze report --fail-on = w", "warning"),
        ("dayu-analyze report --only unused-o", "unused-output"),
        ("dayu-analyze rules unused-o", "unused-output"),
        ("dayu-analyze doctor -- dayu-ru", "dayu-run"),
        ("dayu-run --task a --no-p", "--no-posix"),
        ("dayu-run --task a dayu-ana", "dayu-analyze"),
        ("dayu-run python --no", ""),
    ],
)
def test_bash_completes(box, line, expected):
    script = """
        source "$0/$1"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _dayu; echo "${COMPREPLY[*]}"
    """
    done = box.run(["bash", "-c", script, SHARE / "bash-completion/completions", *line.split()])
    assert set(done.stdout.split()) == set(expected.split())


@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
def test_zsh_completes(box):
    (box / ".zshrc").write_text(f"fpath+=('{SHARE}/zsh/site-functions'); autoload compinit; compinit -u -D")
    typed = {
        "dayu-analyze gra\t--lev\tdatas\t": "dayu-analyze graph --level=dataset",
        "dayu-analyze report --ignore unused-o\t": "dayu-analyze report --ignore unused-output",
        "dayu-run --no-p\t-- dayu-ana\trep\t": "dayu-run --no-posix -- dayu-analyze report",
    }
    keyboard, terminal = pty.openpty()
    environment = box.environment(ZDOTDIR=box.folder, TERM="xterm", EDITOR="", VISUAL="")
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    with subprocess.Popen(["zsh", "-i"], cwd=box.folder, env=environment, start_new_session=True, **streams):
        os.close(terminal)
        try:
            for keys in [*(f"{keys}\x01echo >>lines " for keys in typed), "exit"]:
                # Keys typed before the line editor is on would not be read as keys.
                shown = b""
                while b"\x1b[?2004h" not in shown:
                    assert select.select([keyboard], [], [], 60)[0], shown
                    shown += os.read(keyboard, 4096)
                os.write(keyboard, keys.encode() + b"\n")
        finally:
            os.close(keyboard)
    assert (box / "lines").read_text().splitlines() == list(typed.values())
