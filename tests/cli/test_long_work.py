"""Long work shows its progress, and leaves nothing behind when it is cut short."""

import os
import pty
import signal
import subprocess
import time

import pytest
from sandbox import Sandbox


@pytest.fixture(scope="module")
def large(tmp_path_factory, scatter_program):
    box = Sandbox(tmp_path_factory.mktemp("large"))
    (box / "values.bin").write_bytes(bytes(1 << 22))
    box.launched("job", [scatter_program, "job", 800_000])
    return box


def start_slowly(large, folder, command, stderr):
    """Holds the command for longer than progress waits to show, once its output is begun."""
    words = ["dayu-analyze", command, large.trace, "--output", folder / "result"]
    process = subprocess.Popen(words, env=large.environment(TERM="xterm"), stderr=stderr)
    while not list(folder.iterdir()):
        assert process.poll() is None
    time.sleep(0.03)
    process.send_signal(signal.SIGSTOP)
    time.sleep(0.6)
    process.send_signal(signal.SIGCONT)
    return process


@pytest.mark.parametrize(
    "command, ending", [("report", signal.SIGINT), ("merge", signal.SIGINT), ("io", signal.SIGTERM)]
)
def test_a_terminal_shows_progress_and_a_signal_leaves_nothing(large, tmp_path, command, ending):
    screen, terminal = pty.openpty()
    process = start_slowly(large, tmp_path, command, terminal)
    os.close(terminal)
    shown = os.read(screen, 4096)
    process.send_signal(ending)
    assert process.wait() == -ending
    shown += os.read(screen, 4096)
    os.close(screen)
    assert b" s)" in shown and shown.endswith(b"\r\033[K")
    assert not list(tmp_path.iterdir())


def test_a_pipe_gets_no_progress(large, tmp_path):
    process = start_slowly(large, tmp_path, "merge", subprocess.PIPE)
    assert (process.communicate()[1], process.returncode) == (b"", 0)


def test_too_little_memory_is_an_error_that_leaves_nothing(large, tmp_path):
    script = f"ulimit -v $0; exec dayu-analyze report trace --output {tmp_path}/report.json"
    refusals = 0
    for mebibytes in range(64, 2048, 32):
        limit = mebibytes * 1024
        # With still less, the libraries cannot be loaded.
        if large.run(["sh", "-c", f"ulimit -v {limit}; dayu-analyze --version"], status=None).returncode:
            continue
        done = large.run(["sh", "-c", script, limit], status=None)
        if done.returncode == 0:
            break
        assert done.returncode == 2 and "out of memory" in done.stderr and "ulimit -v" in done.stderr
        assert not list(tmp_path.iterdir())
        refusals += 1
    assert refusals and [path.name for path in tmp_path.iterdir()] == ["report.json"]
