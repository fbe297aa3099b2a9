"""Traces of several hosts, made by editing the host, boot and clock of traces from this one."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from scenes import ANY_SAVING
from steps import DERIVE, READ, UPDATE, WRITE

NODE_LOCAL = 8


def move_to_host(path, host, skew=0, local=False):
    with closing(sqlite3.connect(path)) as trace, trace:
        trace.execute("UPDATE process SET host = ?1, boot = ?1, wall = wall + ?2", (host, int(skew * 1e9)))
        trace.execute(f"UPDATE file SET mode = mode {'| ' if local else '& ~'}{NODE_LOCAL}")


def on_host(box, host, skew, task, *program, local=False):
    before = set(box.trace.glob("*.sqlite"))
    box.traced(task, *program)
    (path,) = set(box.trace.glob("*.sqlite")) - before
    move_to_host(path, host, skew, local)


def stamp_whole_seconds(box):
    """As Lustre does, which also tells no birth."""
    for path in box.trace.glob("*.sqlite"):
        with closing(sqlite3.connect(path)) as trace, trace:
            trace.execute(
                "UPDATE file SET birth = 0, open_mtime = open_mtime / ?1 * ?1,"
                " close_mtime = close_mtime / ?1 * ?1",
                (10**9,),
            )


@pytest.mark.parametrize("skew", [-3600, -0.7, 0.7, 3600])
def test_stamps_order_a_chain_across_skewed_clocks(box, skew):
    on_host(box, "a", 0, "make", WRITE, "x.h5", "x")
    on_host(box, "b", skew, "update", UPDATE, "x.h5", "x")
    on_host(box, "c", -skew, "derive", DERIVE, "x.h5", "x", "y.h5")
    on_host(box, "a", 0, "use", READ, "y.h5", "x")
    report = box.report()
    assert report.edges == {("make", "update"), ("update", "derive"), ("derive", "use")}
    assert not any(dependency["ambiguous"] for dependency in report["dependencies"])
    assert report.findings("unused-output") == []


@pytest.mark.parametrize("skew", [-3600, 3600])
def test_a_reader_stays_between_two_writers_of_one_path(box, skew):
    on_host(box, "a", 0, "first", WRITE, "x.h5", "x")
    on_host(box, "b", skew, "early", READ, "x.h5", "x")
    on_host(box, "a", 0, "second", WRITE, "x.h5", "x")
    on_host(box, "c", -skew, "late", READ, "x.h5", "x")
    assert box.report().edges == {("first", "early"), ("second", "late")}


def test_equal_paths_on_two_local_disks_are_two_files(box):
    on_host(box, "a", 0, "make on a", WRITE, "x.h5", "x", local=True)
    (box / "x.h5").rename(box / "disk of a")
    on_host(box, "b", 0, "make on b", WRITE, "x.h5", "x", local=True)
    on_host(box, "b", 0, "use on b", READ, "x.h5", "x", local=True)
    (box / "disk of a").rename(box / "x.h5")
    on_host(box, "a", 0, "use on a", READ, "x.h5", "x", local=True)
    report = box.report()
    assert report.edges == {("make on a", "use on a"), ("make on b", "use on b")}
    assert report.findings("unused-output") == []


def test_a_file_server_and_its_client_see_one_file(box):
    on_host(box, "server", 0, "make", WRITE, "x.h5", "x", local=True)
    on_host(box, "client", -60, "use", READ, "x.h5", "x")
    assert box.report().edges == {("make", "use")}


@pytest.mark.parametrize("whole_seconds", [False, True])
def test_a_writer_that_keeps_its_file_open_does_not_delay_its_reader(box, whole_seconds):
    hold = """
        f = h5py.File("x.h5", "w", libver="latest", locking=False)
        f["x"] = rng.random((128, 128))
        f.swmr_mode = True
        f.flush()
        print(flush=True)
        input()
    """
    derive = """
        h5py.File("y.h5", "w")["x"] = h5py.File("x.h5", swmr=True, locking=False)["x"][...] + 1
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(box.command(hold), cwd=box.folder, env=box.environment("hold"), **pipes) as writer:
        writer.stdout.readline()
        on_host(box, "b", 0, "derive", derive)
        on_host(box, "c", 0, "use", READ, "y.h5", "x")
        writer.communicate(b"\n")
    move_to_host(next(box.trace.glob("hold*.sqlite")), "a")
    if whole_seconds:
        stamp_whole_seconds(box)
    report = box.report()
    assert report.edges == {("hold", "derive"), ("derive", "use")}
    assert report.tasks("use")[0]["end"] < report.tasks("hold")[0]["end"]


@pytest.mark.parametrize("copy", ["staged/x.h5", "staged/renamed.h5"])
def test_an_untraced_copy_that_keeps_a_time_of_whole_seconds(box, copy):
    box.launched("make", WRITE, "x.h5", "x")
    (box / "staged").mkdir()
    shutil.copy2(box / "x.h5", box / copy)
    box.launched("use", READ, copy, "x")
    stamp_whole_seconds(box)
    report = box.report(*ANY_SAVING)
    assert report.edges == ({("make", "use")} if copy == "staged/x.h5" else set())
    assert report.findings("independent-tasks") == report.findings("unused-output", severity="warning") == []
