"""A trace folder on a shared file system can neither kill the program nor lose its trace."""

import re
import shutil
import signal
from collections import Counter

import pytest
from scattering import needs_strace, reads_by_task, suffixes

READS = 90_000


@pytest.fixture
def shared(box):
    """The variables that put the trace folder on NFS."""
    library = box.compile("tests/record/shared_storage.c", "-shared", "-fPIC", "-Wl,--as-needed")
    return {"LD_PRELOAD": library, "SHARED": box.trace}


def assert_whole(box, reads):
    report = box.report()
    assert report["complete"] and reads_by_task(report) == {"job": reads}
    assert set(suffixes(box.trace)) == {".sqlite"}


def test_nothing_in_the_folder_is_mapped_so_cutting_the_spool_raises_no_signal(box, scatter, shared):
    halfway = "cat /proc/$PPID/maps; truncate -s 0 trace/*-$PPID-*.spool"
    maps = box.launched("job", [scatter, "job", READS, halfway], **shared).stdout
    (live,) = set(re.findall(r"\S+\.spool", maps))
    assert live.startswith("/dev/shm/dayu-job-") and str(box.trace) not in maps
    assert not (box / live).exists()
    assert_whole(box, READS)


def test_where_no_mapping_is_allowed_every_record_is_kept(box, scatter, shared):
    done = box.launched("job", [scatter, "job", 400_000], REFUSE_MAPPINGS=1, **shared)
    assert done.stderr == ""
    assert_whole(box, 400_000)


def test_where_no_mapping_is_allowed_a_kill_loses_only_the_last_records(box, scatter, shared):
    command = [scatter, "job", 400_000, "kill -9 $PPID"]
    box.launched("job", command, status=-signal.SIGKILL, REFUSE_MAPPINGS=1, **shared)
    assert "only in its memory" in box.analyze("report", box.trace).stderr
    report = box.report()
    assert not report["complete"] and 160_000 < reads_by_task(report)["job"] <= 200_000


def test_a_killed_process_says_where_its_last_records_are(box, scatter, shared):
    (box / "node").mkdir()
    command = [scatter, "job", READS, "kill -9 $PPID"]
    box.launched("job", command, status=-signal.SIGKILL, DAYU_SPOOL_DIR=box / "node", **shared)
    assert reads_by_task(box.report()) == {"job": READS // 2}

    (live,) = (box / "node").iterdir()
    moved = shutil.move(live, box / "elsewhere")
    assert str(live) in box.analyze("report", box.trace).stderr
    report = box.report()
    assert not report["complete"] and READS // 4 < reads_by_task(report)["job"] < READS // 2

    shutil.copy(moved, box.trace / live.name.removeprefix("dayu-"))
    assert reads_by_task(box.report()) == {"job": READS // 2}


def test_a_launch_brings_home_the_spools_of_its_killed_processes(box, scatter, shared):
    script = f"{scatter} job {READS} 'kill -9 $PPID'; exit 0"
    box.launched("job", ["bash", "-c", script], DAYU_SPOOL_DIR="node/", **shared)
    assert (box / "node").is_dir() and not suffixes(box / "node")
    assert reads_by_task(box.report()) == {"job": READS // 2}


OPENINGS = {
    "hdf5": 'h5py.File("data/a.h5").close()',
    "new hdf5": 'h5py.File("data/b.h5", "w").close()',
    "plain": 'os.close(os.open("data/a.h5", os.O_RDONLY))',
    "new plain": 'os.close(os.open("data/c", os.O_WRONLY | os.O_CREAT | os.O_TRUNC))',
    "stream": 'libc.fclose(ctypes.c_void_p(libc.fopen(b"data/a.h5", b"r")))',
    "new stream": 'libc.fclose(ctypes.c_void_p(libc.fopen(b"data/d", b"w")))',
}


@needs_strace
def test_an_opening_costs_one_stat_as_it_begins_and_one_as_it_ends(box, shared):
    (box / "data").mkdir()
    box.run('h5py.File("data/a.h5", "w")["x"] = [1]')
    code = "import ctypes\nlibc = ctypes.CDLL(None)\nlibc.fopen.restype = ctypes.c_void_p\n"
    for name, opening in OPENINGS.items():
        code += f"for _ in range(2): os.write(1, b'MARK {name}.'); {opening}\n"
    program = box.command(code + "os.write(1, b'MARK end.')")

    def count_calls(*launcher):
        strace = ["strace", "-o", "calls", "-etrace=%%stat,%%statfs,?access,faccessat,write"]
        box.run([*strace, *launcher, *program], **shared | {"SHARED": box / "data"})
        rounds = re.findall(r'^write\(1, "MARK ([^.]*).*\n((?:[^w].*\n)*)', (box / "calls").read_text(), re.M)
        return Counter({name: calls.count("\n") for name, calls in rounds if name in OPENINGS})

    assert count_calls("dayu-run") - count_calls() == dict.fromkeys(OPENINGS, 2)
