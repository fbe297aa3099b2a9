"""The recorded Python stacks are Python's own. tests/matrix runs this under each version."""

import json
import os
import sys
from pathlib import Path

import pytest
from sandbox import LIBRARIES

PYTHON = os.environ.get("DAYU_TEST_PYTHON", sys.executable)
FRAMES = Path(__file__).with_name("programs") / "frames.py"


def python_stacks(box):
    rows = box.query(
        "SELECT f.id, caller, path, line, function FROM frame f LEFT JOIN code c ON c.id = f.code"
    )
    frames = {row[0]: row[1:] for row in rows}
    stacks = {}
    for path, frame in box.query("SELECT path, stack FROM file WHERE path LIKE '%.dat' AND mode & 4"):
        stack = stacks[Path(path).name] = []
        while frame:
            frame, file, line, function = frames[frame]
            if line or not file:
                stack.append([file and os.fsdecode(file), line, function])
    return stacks


@pytest.mark.parametrize("layer", ["plain", "hdf5"])
def test_stacks_equal_pythons(box, layer):
    if layer == "plain":
        done = box.launched("frames", [PYTHON, FRAMES])
    else:
        done = box.traced("frames", [PYTHON, FRAMES, LIBRARIES / "lib/libhdf5.so"])
    expected = json.loads(done.stdout)
    assert len(expected) > 150
    assert {path: stack[2:] for path, stack in python_stacks(box).items()} == expected


def test_threads_open_files_while_the_main_one_runs_forks_and_exits(box):
    """Its frames and their code are freed under their eyes, and at last the interpreter is."""
    (box / "busy.py").write_text("""
import os, threading, time

def open_for_ever(name):
    while True:
        open(name, "w").close()

def deep(depth):
    return deep(depth - 1) if depth else exec("import time; time.sleep(0)")

for number in range(3):
    threading.Thread(target=open_for_ever, args=[f"{number}.dat"], daemon=True).start()
end = time.monotonic() + 0.3
while time.monotonic() < end:
    deep(800)
child = os.fork()
if not child:
    open("child.dat", "w").close()
    os._exit(0)
assert os.waitpid(child, 0)[1] == 0
""")
    box.launched("busy", [PYTHON, "busy.py"])
    forked = "SELECT line FROM file JOIN frame ON frame.id = stack WHERE path LIKE '%child.dat'"
    assert box.query(forked) == [(18,)]


def test_an_opening_does_not_wait_for_the_loader(box):
    """As under threadpoolctl: one thread holds the loader's lock and waits for Python's."""
    (box / "listing.py").write_text("""
import ctypes, threading
inside, opened = threading.Event(), threading.Event()

def visit(*_):
    inside.set()
    opened.wait()
    return 1

libc, holding = ctypes.CDLL(None), ctypes.PyDLL(None)
callback = ctypes.CFUNCTYPE(ctypes.c_int)(visit)
create = holding.creat
threading.Thread(target=libc.dl_iterate_phdr, args=[callback, None]).start()
inside.wait()
create(b"held.dat", 0o600)
opened.set()
""")
    box.launched("listing", [PYTHON, "listing.py"])
    assert python_stacks(box)["held.dat"] == [[str(box / "listing.py"), 15, "<module>"]]
