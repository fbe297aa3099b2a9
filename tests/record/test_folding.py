"""The spool of a long run stays small, and is whole at every moment of a fold."""

import itertools
import signal
import subprocess
import sys

import pytest
from scattering import needs_strace, reads_by_task, suffixes

READS = 45_000  # a few folds
MIB = 1 << 20


def returned(box, name):
    return int.from_bytes((box / f"{name}.count").read_bytes(), sys.byteorder)


def test_a_long_run_keeps_a_small_spool_and_ends_as_plain_sqlite(box, scatter):
    done = box.launched("job", [scatter, "job", 400_000, "exec stat -c '%n %s' trace/*.spool trace/*.part"])
    sizes = {name.rsplit(".")[-1]: int(size) for name, size in map(str.split, done.stdout.splitlines())}
    assert sizes["spool"] < 3 * MIB < sizes["part"] < 30 * 200_000
    assert set(box.query("PRAGMA integrity_check")) == {("ok",)}
    assert (400_000,) in box.query("SELECT sum(count) FROM io WHERE file LIKE '%/values.bin'")
    assert ".part" not in suffixes(box.trace)


def test_rows_of_closed_files_and_datasets_are_folded_too(box):
    code = """
        import glob
        h5py.File("a.h5", "w")["x"] = [1]
        held = h5py.File("a.h5")
        for _ in range(15_000):
            h5py.h5d.open(held.id, b"x").close()
            open("a.h5", "rb").close()
        print(os.path.getsize(*glob.glob("trace/*.spool")))
    """
    assert int(box.launched("job", code).stdout) < 3 * MIB
    assert box.query("SELECT count(*), min(closed) > 0 FROM dataset") == [(15_001, 1)]


@pytest.mark.parametrize("away", [False, True])
def test_a_kill_at_each_step_of_the_folds(box, scatter, away):
    (box / "local").mkdir()
    variables = {"DAYU_SPOOL_DIR": box / "local"} if away else {}
    variables["LD_PRELOAD"] = box.compile("tests/record/kill_at_call.c", "-shared", "-fPIC", "-ldl")
    expected = {}
    # A spool that is away is also copied, in many like writes.
    for when in itertools.count(1, 3 if away else 1):
        name = f"job{when}"
        (box / f"{name}.count").write_bytes(b"")
        done = box.launched(name, [scatter, name, READS], status=None, KILL_AT=when, **variables)
        expected[name] = returned(box, name)
        if done.returncode == 0:
            break
        assert done.returncode == -signal.SIGKILL
    assert sum(READS / 2 < count < READS for count in expected.values()) > 2, "no kill came in a fold"
    assert ".part" in suffixes(box.trace)

    report = box.report()
    recorded = reads_by_task(report)
    assert not report["skipped"]
    # One more may have been recorded, and killed on its way back.
    assert {name for name, count in expected.items() if not count <= recorded[name] <= count + 1} == set()


def test_a_process_is_read_while_it_folds(box, scatter):
    command = box.command(["dayu-run", "--dir", box.trace, scatter, "job", 10**9, "true"])
    seen = []
    with subprocess.Popen(command, cwd=box.folder, env=box.environment()) as running:
        try:
            while not list(box.trace.glob("*.part")):
                assert running.poll() is None
            for _ in range(2):
                before, report = returned(box, "job"), box.report("--detail", "1")
                seen.append((before, reads_by_task(report)["scatter"], returned(box, "job") + 1))
                assert not report["skipped"]
        finally:
            running.kill()
    assert all(least <= reads <= most for least, reads, most in seen)


@needs_strace
def test_folds_that_fail_for_a_while_lose_nothing(box, scatter):
    strace = ["strace", "-fo", "/dev/null", "--seccomp-bpf", "-etrace=pwrite64"]
    strace += ["-einject=pwrite64:error=ENOSPC:when=5..6"]
    box.run([*strace, "dayu-run", "--dir", box.trace, scatter, "job", 4 * READS])
    report = box.report()
    assert report["complete"] and reads_by_task(report) == {"scatter": 4 * READS}
    assert box.query("PRAGMA integrity_check") == [("ok",)]


def test_a_spool_without_its_part_is_named_as_damaged(box, scatter):
    box.launched("other", [scatter, "other", 10])
    box.launched("job", [scatter, "job", 2 * READS, "kill -9 $PPID"], status=-signal.SIGKILL)
    (part,) = box.trace.glob("*.part")
    part.unlink()
    (skipped,) = box.report()["skipped"]
    assert skipped["file"] == str(part.with_suffix(".spool")) and ".part" in skipped["cause"]
