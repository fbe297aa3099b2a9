"""Opens files from frames of every kind, and prints the stack that Python itself gives for each."""

import asyncio
import ctypes
import json
import os
import random
import sys
import threading
import time
import traceback

stacks = {}


def described(frame):
    return [[each.filename, each.lineno, each.name] for each in reversed(traceback.extract_stack(frame))]


def mark(creator=lambda path: open(path, "w").close()):
    path = f"{len(stacks)}.dat"
    stacks[path] = described(sys._getframe(1))
    return creator(path)


def generator():
    for _ in range(2):
        yield mark()


async def coroutine():
    await asyncio.sleep(0)
    mark()


class Größe:
    def __init__(self):
        self.value = [
            mark()
            for _ in range(30)  # often enough for the interpreter to specialize
        ]

    def 名前(self, depth):
        return self.名前(depth - 1) if depth else mark()


def generated(seed):
    """Line tables with long jumps, both ways. Each is freed, and leaves its addresses to the next."""
    rng = random.Random(seed)
    gaps = ["\n" * rng.choice([0, 1, 2, 3, 70, 300, 5000]) for _ in range(4)]
    filler = "x = " + " + ".join(["len('a')"] * rng.randrange(1, 60))
    text = f"{gaps[0]}{filler}\nfor i in range(2):{gaps[1]}\n    mark({gaps[2]}\n){gaps[3]}\nmark()\n"
    exec(compile(text, f"/made/up/{seed}" + rng.choice(["", "é", "€", "😀", "\udcff"]), "exec"))


def in_a_thread():
    time.sleep(0.2)
    main = described(sys._current_frames()[threading.main_thread().ident])
    mark()
    stacks[next(reversed(stacks))] += [[None, 0, None], *main]
    list(generator())
    for path in list(stacks)[-2:]:
        stacks[path] += [[None, 0, None], *main]


if sys.argv[1:]:
    hdf5 = ctypes.CDLL(sys.argv[1])
    hdf5.H5Fcreate.restype = ctypes.c_int64
    default = ctypes.c_int64(0)
    mark.__defaults__ = (
        lambda path: hdf5.H5Fclose(ctypes.c_int64(hdf5.H5Fcreate(path.encode(), 2, default, default))),
    )

list(generator())
asyncio.run(coroutine())
Größe().名前(60)
sorted([1], key=lambda _: mark())
for number in range(40):
    generated(number)
thread = threading.Thread(target=in_a_thread)
thread.start()
thread.join()
os.write(1, json.dumps(stacks).encode())
