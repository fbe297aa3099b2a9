"""A launch that would leave many files leaves a few, with the same results."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from scattering import needs_strace, reads_by_task, suffixes


def loop(scatter, count):
    return ["bash", "-c", f"for i in $(seq {count}); do {scatter} job$i 3; done; exit 0"]


def rosters():
    return set(Path("/dev/shm").glob("dayu-*.roster"))


def test_many_processes_leave_one_small_file_with_the_same_results(box, scatter):
    box.launched("job", loop(scatter, 150), DAYU_JOIN=1)
    (joined,) = box.trace.glob("[!.]*")
    assert joined.stat().st_size < 4096 * 150
    assert box.query("PRAGMA integrity_check") == [("ok",)]
    together = box.report()

    shutil.rmtree(box.trace)
    for path in box.folder.glob("*.count"):
        path.unlink()
    box.launched("job", loop(scatter, 150), DAYU_JOIN=" Off")
    assert len(suffixes(box.trace)) >= 150
    for report in (together, box.report()):
        assert report["complete"] and reads_by_task(report) == {"job": 450}
        assert len(report["steps"]) == len(together["steps"])


def test_a_few_processes_keep_a_file_each(box, scatter):
    box.launched("job", loop(scatter, 8))
    assert box.query("SELECT count(*) FROM process") == [(1,)] * len(suffixes(box.trace))
    assert len(suffixes(box.trace)) >= 8


def test_processes_that_run_at_once_are_joined_and_a_killed_one_stays_killed(box, scatter):
    script = f"seq 100 | xargs -P 16 -I@ {scatter} job@ 3; {scatter} killed 8 'kill -9 $PPID'; exit 0"
    box.launched("job", ["bash", "-c", script])
    assert suffixes(box.trace) == [".sqlite"]
    report = box.report()
    assert not report["complete"] and reads_by_task(report) == {"job": 304}


@pytest.mark.parametrize("at_once", [True, False])
def test_the_ranks_of_a_node_leave_one_file(box, scatter, at_once):
    before, ranks = rosters(), []
    for rank in range(20):
        step = dict(SLURM_JOB_ID=os.getpid(), SLURM_STEP_ID=0, SLURM_STEP_NUM_TASKS=20, SLURM_PROCID=rank)
        command = box.command(["dayu-run", "--dir", box.trace, scatter, f"rank{rank}", 3])
        ranks.append(subprocess.Popen(command, cwd=box.folder, env=box.environment(**step)))
        assert at_once or ranks[-1].wait() == 0
    assert {rank.wait() for rank in ranks} == {0}
    assert suffixes(box.trace) == [".sqlite"]
    assert sorted(box.query("SELECT rank FROM process")) == [(rank,) for rank in range(20)]
    assert not any(b"scatter" in path.read_bytes() for path in rosters() - before)


@needs_strace
@pytest.mark.parametrize(
    "fault",
    ["fdatasync:error=EIO", "fdatasync:signal=KILL", "?unlink:signal=KILL:when=9"],
)
def test_a_failure_while_joining_loses_nothing(box, scatter, fault):
    strace = ["strace", "-fo", "/dev/null", f"-etrace={fault.split(':')[0]}"]
    done = box.run([*strace, f"-einject={fault}", "dayu-run", "--dir", box.trace, *loop(scatter, 40)])
    assert done.stderr == "" and len(suffixes(box.trace)) > 20
    report = box.report()
    assert report["complete"] and sum(reads_by_task(report).values()) == 120
