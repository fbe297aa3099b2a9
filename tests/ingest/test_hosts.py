"""Traces of several hosts, made by editing the host, boot and clock of traces from this one."""

import sqlite3
from contextlib import closing

import pytest
from steps import DERIVE, READ, UPDATE, WRITE

NODE_LOCAL = 8


def on_host(box, host, skew, task, *program, local=False):
    before = set(box.trace.glob("*.sqlite"))
    box.traced(task, *program)
    (path,) = set(box.trace.glob("*.sqlite")) - before
    with closing(sqlite3.connect(path)) as trace, trace:
        trace.execute("UPDATE process SET host = ?1, boot = ?1, wall = wall + ?2", (host, int(skew * 1e9)))
        trace.execute(f"UPDATE file SET mode = mode {'| ' if local else '& ~'}{NODE_LOCAL}")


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
