"""Traces too large to record in a benchmark, written as rows. Usage: made_up_traces.py SHAPE SIZE FOLDER."""

import math
import random
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
READ, WRITE = 0, 1
TICK = 2000  # nanoseconds from one event to the next
RANKS_IN_NODE = 128
DATASETS_OF_RANK = 10


def constant(name):
    headers = "".join(path.read_text() for path in (SOURCE / "trace").glob("*.h"))
    return int(re.search(rf"#define {name} (0x[0-9a-fA-F]+|\d+)", headers)[1], 0)


def empty_database():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((SOURCE / "trace/schema.sql").read_text())
        database.execute(f"PRAGMA application_id = {constant('TRACE_APPLICATION_ID')}")
        database.execute(f"PRAGMA user_version = {constant('TRACE_FORMAT_VERSION')}")
        return database.serialize()


class Trace:
    def __init__(self, folder):
        self.folder, self.empty = folder, empty_database()
        self.now = self.processes = 0
        self.inodes = {}
        self.dice = random.Random(0)

    def tick(self):
        self.now += TICK
        return self.now


class Process:
    """One task. Its files stay open until it ends."""

    def __init__(self, trace, name):
        trace.processes += 1
        self.trace, self.name, self.number, self.born = trace, name, trace.processes, trace.tick()
        path = trace.folder / f"{self.number}.sqlite"
        path.write_bytes(trace.empty)
        self.database = sqlite3.connect(path)
        self.database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        self.files, self.datasets = {}, 0

    def add(self, table, **row):
        marks = ", ?" * len(row)
        query = f"INSERT INTO {table} (process, {', '.join(row)}) VALUES (1{marks})"
        self.database.execute(query, list(row.values()))

    def open(self, file, token, shape, create=False, layout=1):
        if file not in self.files:
            self.files[file] = len(self.files) + 1
            inode = self.trace.inodes.setdefault(file, len(self.trace.inodes) + 1)
            stamps = dict(open_size=1, open_mtime=1, close_size=1, close_mtime=1, device=1, inode=inode)
            place = dict(id=self.files[file], path=f"/data/{file}.h5", opened=self.trace.tick())
            self.add("file", mode=7 if create else 3, birth=1, **place, **stamps)
        self.datasets += 1
        place = dict(id=self.datasets, file=self.files[file], name=f"/d{token}", token=800 + token)
        kind = dict(type="f8", element_size=8, shape=shape, layout=layout, flags=int(create))
        self.add("dataset", opened=self.trace.tick(), **place, **kind)
        return self.datasets

    def move(self, action, dataset, selection):
        self.database.execute(
            "INSERT INTO operation (process, dataset, selection, time, busy, bytes, action)"
            " VALUES (1, ?, ?, ?, 1000, 64, ?)",
            (dataset, selection, self.trace.tick(), action),
        )

    def end(self):
        now = self.trace.tick()
        self.database.execute("UPDATE file SET closed = ?", [now])
        self.add("task", id=1, key=f"task{self.number}", name=self.name, began=self.born)
        names = dict(uid=f"process{self.number}", host="host", boot="boot", pid=self.number, rank=-1)
        self.add("process", monotonic=1, wall=1, born=self.born, ended=now, ending=1, **names)
        self.database.commit()
        self.database.close()


def one_array(trace, shape, writes, reads):
    for name, action, selections in [("write", WRITE, writes), ("read", READ, reads)]:
        process = Process(trace, name)
        dataset = process.open("array", 0, shape, create=action == WRITE)
        for selection in selections:
            process.move(action, dataset, selection)
        process.end()


def random_rows(trace, size):
    rows = (f"{trace.dice.randrange(size)},0:8" for _ in range(size))
    one_array(trace, f"{size},8", [f"0:{size},0:8"], rows)


def points(trace, size):
    def scattered():
        return (f"{trace.dice.randrange(3000)},{trace.dice.randrange(3000)}" for _ in range(size // 2))

    one_array(trace, "3000,3000", scattered(), scattered())


def columns(trace, size):
    def scattered():
        return (f"0:8,{trace.dice.randrange(size)}" for _ in range(size // 2))

    one_array(trace, f"8,{size}", scattered(), scattered())


def tiles(trace, size):
    side = round(size ** (1 / 3))
    order = trace.dice.sample(range(side**3), side**3)
    corners = ((n // side // side, n // side % side, n % side) for n in order)
    boxes = (",".join(f"{2 * start}:{2 * start + 2}" for start in corner) for corner in corners)
    one_array(trace, ",".join([str(2 * side)] * 3), boxes, [",".join([f"0:{2 * side}"] * 3)])


def plain_reads(trace, size):
    """Every record of a plain input, in a random order."""
    process = Process(trace, "train")
    stamps = dict(open_size=64 * size, open_mtime=1, close_size=64 * size, close_mtime=1, device=1, inode=1)
    process.add("file", id=1, path="/data/records.bin", mode=1, layer=1, opened=trace.tick(), **stamps)
    for record in trace.dice.sample(range(size), size):
        process.add("request", file=1, offset=64 * record, size=64, time=trace.tick(), busy=1000, basis=0)
    process.end()


def shared_array(trace, size, actions, row_of):
    """Four tasks at once take turns at one array, which a fifth has filled."""
    one_array(trace, f"{size},8", [f"0:{size},0:8"], [])
    workers = [Process(trace, "work") for _ in range(4)]
    datasets = [worker.open("array", 0, f"{size},8") for worker in workers]
    for turn in range(size // len(actions)):
        for action in actions:
            workers[turn % 4].move(action, datasets[turn % 4], f"{row_of(turn)},0:8")
    for worker in workers:
        worker.end()


def interleaved_writers(trace, size):
    shared_array(trace, size, [WRITE], lambda turn: turn)


def read_modify_write(trace, size):
    rows = [trace.dice.randrange(size // 4) * 4 + turn % 4 for turn in range(size // 2)]
    shared_array(trace, size, [READ, WRITE], rows.__getitem__)


def pipeline(trace, tasks, places):
    """Each task reads what the one before it wrote. `places` gives a task's files and tokens."""
    for number in range(tasks):
        process = Process(trace, f"stage{number % 10}")
        for file, token in places(number - 1) if number else []:
            process.move(READ, process.open(file, token, "100,100"), "0:100,0:100")
        for file, token in places(number):
            process.move(WRITE, process.open(file, token, "100,100", create=True), "0:100,0:100")
        process.end()


def datasets(trace, size):
    pipeline(trace, 2, lambda task: [(task, token) for token in range(size // 2)])


def files(trace, size):
    pipeline(trace, 2, lambda task: [(f"{task}-{number}", 0) for number in range(size // 2)])


def tasks(trace, size):
    pipeline(trace, size, lambda task: [(task, token) for token in range(10)])


def one_file(trace, size):
    """Tasks of as many stages each read a shared input, the last row of a log, and append to it."""
    one_array(trace, "100,8", ["0:100,0:8"], [])
    for number in range(size):
        process = Process(trace, f"step{number}")
        process.move(READ, process.open("array", 0, "100,8"), "0:100,0:8")
        log = process.open("log", 0, f"{size},10000", create=number == 0)
        process.move(READ, log, f"{max(number - 1, 0)},0:10000")
        process.move(WRITE, log, f"{number},0:10000")
        process.end()


def crowd(trace, size):
    """Tasks that all run at once each rewrite a tile of one array ten times, from it and its rim."""
    side = math.isqrt(size - 1) + 1
    shape = f"{8 * side + 2},{8 * side + 2}"
    one_array(trace, shape, [f"0:{8 * side + 2},0:{8 * side + 2}"], [])
    start = trace.now
    for number in range(size):
        trace.now = start
        process = Process(trace, "work")
        dataset = process.open("array", 0, shape)
        row, column = (8 * place for place in divmod(number, side))
        for _ in range(10):
            process.move(READ, dataset, f"{row}:{row + 10},{column}:{column + 10}")
            process.move(WRITE, dataset, f"{row + 1}:{row + 9},{column + 1}:{column + 9}")
        process.end()


def racers(trace, size):
    """Tasks that all run at once each read and rewrite all of one array, and as many then read it."""
    one_array(trace, "100,8", ["0:100,0:8"], [])
    start = trace.now
    for name, actions in [("race", [READ, WRITE, READ]), ("use", [READ])]:
        for _ in range(size // 2):
            trace.now = start
            process = Process(trace, name)
            dataset = process.open("array", 0, "100,8")
            for action in actions:
                trace.now += trace.dice.randrange(TICK)
                process.move(action, dataset, "0:100,0:8")
            process.end()
        start += 20 * TICK


def turn_takers(trace: Trace, size: int) -> None:
    """Tasks that all run at once each update one array five times, under a lock."""
    one_array(trace, "100,8", ["0:100,0:8"], [])
    start = trace.now
    for number in range(size):
        trace.now = start
        process = Process(trace, "update")
        dataset = process.open("array", 0, "100,8")
        for turn in range(5):
            trace.now = start + (10 + 2 * (turn * size + number)) * TICK
            process.move(READ, dataset, "0:100,0:8")
            process.move(WRITE, dataset, "0:100,0:8")
        process.end()


def overlapping_racers(trace: Trace, size: int) -> None:
    """Tasks that all run at once each read one random stretch of an array, and write another."""
    one_array(trace, f"{size},8", [f"0:{size},0:8"], [])
    start = trace.now
    for _ in range(size):
        trace.now = start
        process = Process(trace, "race")
        dataset = process.open("array", 0, f"{size},8")
        for action in (READ, WRITE):
            trace.now += trace.dice.randrange(TICK)
            first, stop = sorted(trace.dice.sample(range(size + 1), 2))
            process.move(action, dataset, f"{first}:{stop},0:8")
        process.end()


def gather(trace, size):
    """One task joins `size` files into one array, and another reads that."""
    pipeline(trace, 1, lambda task: [(number, 0) for number in range(size)])
    shape, process = f"{100 * size},100", Process(trace, "join")
    whole = process.open("whole", 0, shape, create=True)
    for number in range(size):
        process.move(READ, process.open(number, 0, "100,100"), "0:100,0:100")
        process.move(WRITE, whole, f"{100 * number}:{100 * number + 100},0:100")
    process.end()
    process = Process(trace, "use")
    process.move(READ, process.open("whole", 0, shape), f"0:{100 * size},0:100")
    process.end()


def conversation(trace, size):
    """Two tasks answer each other, and each time read all that the other has said."""
    pair = [Process(trace, name) for name in ("ask", "answer")]
    own = [process.open(process.name, 0, f"{size},8", create=True) for process in pair]
    other = [process.open(pair[1 - side].name, 0, f"{size},8") for side, process in enumerate(pair)]
    for turn in range(size // 2):
        side, row = turn % 2, turn // 2
        pair[side].move(READ, other[side], f"0:{row + 1},0:8")
        pair[side].move(WRITE, own[side], f"{row},0:8")
    for process in pair:
        process.end()


def virtual_sources(trace, size):
    """A view over `size` files, and as many reads of it."""
    pipeline(trace, 1, lambda task: [(number, 0) for number in range(size)])
    process = Process(trace, "use")
    view = process.open("view", 0, f"{100 * size},100", layout=4)
    for number in range(size):
        source = dict(source_file=f"/data/{number}.h5", source_dataset="/d0", time=trace.tick())
        process.add("mapping", dataset=view, selection=f"{100 * number}:{100 * number + 100},0:100", **source)
    for _ in range(size):
        process.move(READ, view, f"{trace.dice.randrange(100 * size)},0:100")
    process.end()


def launch(trace: Trace, size: int, output: dict[str, str]) -> None:
    """Ranks read a row of half of their datasets and write one of the others, from four calls deep. A node's
    ranks share a trace file. Values are SQL, of `rank` and of `n`, which counts a rank's rows from 0."""
    shared = dict(inode="1", path="'/data/in.h5'", ranks=str(size), driver="'mpio'")
    shared |= dict(shape=f"'{size},1024'", row="rank")

    half = DATASETS_OF_RANK // 2

    def side(name: str, per_file: int = half) -> str:
        return f"iif(n < {per_file}, {shared[name]}, {(shared | output)[name]})"

    time, action = f"{TICK} * (10 + 5 * n)", f"n / {half}"
    file = f"1 + {action}"
    stamps = dict.fromkeys(["open_size", "open_mtime", "close_size", "close_mtime", "device", "birth"], "1")
    tables = {
        ("process", 1): dict(uid="'rank' || rank", host="'node' || node", boot="'boot' || node", rank="rank")
        | dict(pid="1 + rank", ranks=size, monotonic=1, wall=1, born=1, ended=200 * TICK, ending=1)
        | dict(command="'./simulate --steps 100 in.h5'", directory="'/data'"),
        ("task", 1): dict(id=1, key="'launch'", name="'simulate'", program="'simulate'", began=1, launch=1),
        ("code", 3): dict(id="n + 1", path="'/opt/simulate/part' || n", size=-1, kind="1 + (n > 0)"),
        ("frame", 12): dict(id="n + 1", caller="iif(n % 4, n, 0)", code="1 + n % 3", address="4096 + 64 * n"),
        ("file", 2): dict(id="n + 1", mode="iif(n, 7, 1)", opened=TICK, closed=190 * TICK, stack=4, **stamps)
        | {name: side(name, 1) for name in ("path", "inode", "ranks", "driver")},
        ("dataset", 2 * half): dict(id="n + 1", file=file, name=f"'/field' || (n % {half})", token="800 + n")
        | dict(type="'f8'", element_size=8, shape=side("shape"), layout=1, flags=action, stack=8)
        | dict(opened=f"{time} - {TICK}", closed=f"{time} + {TICK}"),
        ("operation", 2 * half): dict(dataset="n + 1", selection=f"{side('row')} || ',0:1024'", action=action)
        | dict(time=time, busy=1000, bytes=8192, stack=12),
        ("request", 2 * half): dict(file=file, token="800 + n", action=action, size=8192, time=time)
        | dict(busy=900, offset=f"8192 * ({side('row')} * {half} + n % {half})"),
    }
    for node, first in enumerate(range(0, size, RANKS_IN_NODE)):
        path = trace.folder / f"node{node}.sqlite"
        path.write_bytes(trace.empty)
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            ranks = str(list(range(first, min(first + RANKS_IN_NODE, size))))
            for (table, count), row in tables.items():
                database.execute(
                    f"INSERT INTO {table} (process, {', '.join(row)})"
                    f" SELECT 1 + rank - {first}, {', '.join(map(str, row.values()))}"
                    " FROM (SELECT ? AS node, r.value AS rank, c.value AS n"
                    " FROM json_each(?) r CROSS JOIN json_each(?) c)",
                    (node, ranks, str(list(range(count)))),
                )


def shared_file_ranks(trace: Trace, size: int) -> None:
    launch(trace, size, dict(inode="2", path="'/data/out.h5'"))


def own_file_ranks(trace: Trace, size: int) -> None:
    own = dict(inode="2 + rank", path="'/data/out' || rank || '.h5'", ranks="0", driver="NULL")
    launch(trace, size, own | dict(shape="'1,1024'", row="0"))


if __name__ == "__main__":
    shape_name, count, target = sys.argv[1:]
    globals()[shape_name](Trace(Path(target)), int(count))
