"""Every operation that returned is in the trace once, however its process ends."""

import json
import random
import shutil
import signal
import subprocess
import sys

import pytest
from sandbox import Sandbox
from scattering import suffixes


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("rows")).compile("tests/record/rows.c")


def read_report(box):
    return json.loads(box.analyze("report", box.trace, "--format", "json").stdout)


def writes_by_task(report):
    names = {task["id"]: task["name"] for task in report["tasks"]}
    writes = dict.fromkeys(names.values(), 0)
    for access in report["accesses"]:
        writes[names[access["task"]]] += access["writes"] if access["dataset"] else 0
    return writes


def test_200_kills(box, rows):
    rng, writes = random.Random(3), 1500
    plans = {f"run{i}": ("at-write", rng.randrange(writes), rng.randrange(200)) for i in range(140)}
    plans |= {f"fold{i}": ("in-fold", i % 4, rng.randrange(400)) for i in range(60)}
    for name, plan in plans.items():
        done = box.traced(name, [rows, name, writes, *plan], status=None)
        assert done.returncode == -signal.SIGKILL or plan[:2] == ("in-fold", 0)
    left = {
        suffix: {path.stem for path in box.trace.glob("*" + suffix)}
        for suffix in (".spool", ".sqlite", ".tmp")
    }
    assert left[".tmp"] & left[".spool"], "no kill came while the fold was writing"
    assert left[".sqlite"] & left[".spool"], "no kill came between the fold's last two steps"

    report = read_report(box)
    recorded = writes_by_task(report)
    for name in plans:
        returned = int.from_bytes((box / f"{name}.count").read_bytes(), sys.byteorder)
        # One more may have been recorded, and killed on its way back.
        assert returned <= recorded[name] <= min(returned + 1, writes), name
    assert not any(task["complete"] for task in report["tasks"] if task["name"].startswith("run"))


def test_200_processes_at_once(box, rows):
    box.trace = box / "not/yet/there"
    script = 'read go; exec "$@"'
    jobs = [
        subprocess.Popen(
            ["sh", "-c", script, "sh", rows, f"job{i}", "50"],
            cwd=box.folder,
            env=box.environment("job"),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        for i in range(200)
    ]
    for job in jobs:
        job.stdin.close()
    assert {(job.stderr.read(), job.wait()) for job in jobs} == {(b"", 0)}
    assert suffixes(box.trace) == [".sqlite"] * 200
    assert box.query("SELECT sum(writes) FROM accesses") == [(50,)] * 200
    assert len(set(box.query("SELECT key FROM task"))) == 200


def test_what_hdf5_writes_at_exit_is_folded(box, rows):
    box.traced("job", [rows, "job", 10])
    assert box.query("SELECT max(close_size) FROM file") == [((box / "job.h5").stat().st_size,)]
    assert box.query("SELECT sum(size * count) > 0 FROM io WHERE kind = 'raw' AND op = 'write'") == [(1,)]
    assert box.query("PRAGMA integrity_check") == [("ok",)]


def test_memory_does_not_grow_with_operations(box, rows):
    few, many = (
        int(box.traced("job", [rows, "job", writes]).stdout.split()[0]) for writes in (1000, 400_000)
    )
    assert many - few < 6 * 1024


WRITE_THEN = """
    x = h5py.File("out.h5", "w").create_dataset("x", (3000,), "i4")
    for row in rng.permutation(3000):
        x[row] = 1
"""


@pytest.mark.parametrize(
    "ending, status, complete",
    [
        ("os._exit(3)", 3, True),
        ("os.execv('/bin/true', ['true'])", 0, True),
        ("os.abort()", -signal.SIGABRT, False),
        ("os.kill(os.getpid(), 15)", -signal.SIGTERM, False),
        (
            "try: os.execv('/absent', ['x'])\n    except OSError: os.kill(os.getpid(), 9)",
            -signal.SIGKILL,
            False,
        ),
        ("import subprocess; subprocess.run('true'); os.kill(os.getpid(), 9)", -signal.SIGKILL, False),
    ],
)
def test_only_a_signal_makes_a_task_incomplete(box, ending, status, complete):
    box.traced("job", f"{WRITE_THEN}    {ending}", status=status)
    report = read_report(box)
    assert writes_by_task(report) == {"job": 3000}
    assert [task["complete"] for task in report["tasks"]] == [complete] == [report["complete"]]


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_workers_belong_to_their_parents_task(box, method):
    (box / "train.py").write_text(
        "import multiprocessing\n"
        "def work(number):\n"
        "    import h5py\n"
        "    h5py.File(f'{number}.h5', 'w')['x'] = [number]\n"
        "if __name__ == '__main__':\n"
        f"    context = multiprocessing.get_context({method!r})\n"
        "    workers = [context.Process(target=work, args=(n,)) for n in range(2)]\n"
        "    [worker.start() for worker in workers], [worker.join() for worker in workers]\n"
    )
    box.traced("", [sys.executable, "-u", "train.py"])
    report = read_report(box)
    assert [(task["name"], task["processes"], task["complete"]) for task in report["tasks"]] == [
        ("train", 2, True)
    ]
    assert writes_by_task(report) == {"train": 2}
    assert suffixes(box.trace) == [".sqlite"] * 2


def test_endings_of_c_programs_are_complete(box):
    program = box.compile("tests/record/endings.c")
    for ending in ("execl", "execlp", "execle", "daemon"):
        for run in (box.traced, box.launched):
            assert run(ending, [program, ending]).stdout == "ended\n"
    assert [task["complete"] for task in read_report(box)["tasks"]] == [True] * 8


@pytest.mark.parametrize(
    "how, method, work, complete",
    [
        ("traced", "fork", "file.close()", True),
        ("launched", "forkserver", "file.close()", True),
        ("traced", "fork", "still_open.append(file)", False),
    ],
)
def test_workers_that_their_pool_terminates(box, how, method, work, complete):
    script = f"""
        import multiprocessing, signal
        still_open = []
        def work():
            file = h5py.File("out.h5", "w")
            file["x"] = [1]
            {work}
            multiprocessing.util.Finalize(None, signal.pause, exitpriority=0)  # the signal must win
        if __name__ == "__main__":
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                pool.apply(work)
    """
    getattr(box, how)("job", script)
    report = read_report(box)
    assert (writes_by_task(report), report["complete"]) == ({"job": 1}, complete)
    assert ".spool" in suffixes(box.trace)


def test_a_task_warns_once_however_many_processes_it_has(box, rows):
    box.trace = "/dev/null/trace"
    for _ in range(2):
        assert_one_warning(box.launched("t", ["sh", "-c", f"{rows} a 1; {rows} b 1"]), box.trace)


def assert_one_warning(done, *words):
    (warning,) = done.stderr.splitlines()
    assert all(word in warning for word in words), warning


def test_full_disk(box, rows):
    box.trace.mkdir()
    script = 'mount -t tmpfs -o size=128k none trace || exit 77; "$@" && cp -r trace kept'
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or box.run([*unshare, "true"], status=None).returncode:
        pytest.skip("no mount namespace can be made here")
    done = box.traced("job", [*unshare, "sh", "-c", script, "sh", rows, "job", 200_000], status=None)
    if done.returncode == 77:
        pytest.skip("no small file system can be mounted here")
    assert done.returncode == 0
    assert_one_warning(done, str(box.trace), "No space left")
    box.trace = box / "kept"
    assert suffixes(box.trace) == [".spool"]
    report = read_report(box)
    assert not report["complete"] and writes_by_task(report)["job"] > 100


def test_file_size_limit_raises_no_signal(box, rows):
    done = box.traced("job", ["bash", "-c", 'ulimit -f 64; exec "$@"', "bash", rows, "job", 20_000])
    assert_one_warning(done, "File too large")
    assert not read_report(box)["complete"]


def test_vanished_folder_stays_gone(box):
    done = box.traced(
        "job", f"{WRITE_THEN}    import shutil; shutil.rmtree('trace'); x[0] = 2; x.file.close()"
    )
    assert_one_warning(done, str(box.trace), "No such file")
    assert not box.trace.exists()


def test_a_spell_without_descriptors_loses_nothing(box):
    code = """
        import resource
        x = h5py.File("out.h5", "w").create_dataset("x", (3000,), "i4")
        order = rng.permutation(3000)
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
        for row in order:
            x[row] = 1
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    """
    assert_one_warning(box.traced("job", code), "Too many open files")
    report = read_report(box)
    assert report["complete"] and writes_by_task(report) == {"job": 3000}


@pytest.mark.parametrize("folder, cause", [("/proc/trace", "/proc/trace"), ("x/" * 2040, "x/x/x")])
def test_unusable_folder(box, rows, folder, cause):
    assert_one_warning(box.traced("job", [rows, "job", 10], DAYU_DIR=folder), cause)


def test_a_warning_never_lands_in_a_data_file(box):
    code = """
        os.close(2)
        data = open("data", "w")
        assert data.fileno() == 2
        h5py.File("out.h5", "w")["x"] = [1]
    """
    box.traced("job", code, DAYU_DIR="/proc/trace")
    assert (box / "data").read_text() == ""


def test_a_warning_to_a_broken_pipe_raises_no_signal(box, rows):
    code = "import os, signal, sys; r, w = os.pipe(); os.dup2(w, 2); os.close(r)\n"
    code += "signal.signal(signal.SIGPIPE, signal.SIG_DFL); os.execv(sys.argv[1], sys.argv[1:])"
    assert box.traced("job", [sys.executable, "-c", code, rows, "job", 10], DAYU_DIR="/proc/trace").stdout
