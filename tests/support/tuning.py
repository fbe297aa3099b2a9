"""Runs a program untraced and tuned, and reads from the trace what was tuned."""

import shutil
import time
from collections import Counter

KINDS = {12: "on", 13: "cache", 14: "opening", 15: "conversion", 16: "short"}


def settle():
    """Tuning leaves a file alone while another write could leave the same time stamp."""
    time.sleep(0.03)


def tuned(box, program, *arguments, flags=(), **variables):
    shutil.rmtree(box.trace, ignore_errors=True)
    settle()
    return box.launched("job", program, *arguments, flags=["--tune", *flags], **variables)


def same_output(box, program, *arguments, flags=(), **variables):
    untraced = box.run(program, *arguments, **variables)
    done = tuned(box, program, *arguments, flags=flags, **variables)
    assert (done.stdout, done.stderr) == (untraced.stdout, untraced.stderr)
    return done.stdout


def cures(box):
    return Counter(KINDS[kind] for (kind,) in box.query("SELECT kind FROM event") if kind in KINDS)


def fetched(box):
    """The raw bytes that HDF5 read."""
    sql = "SELECT total(size * count) FROM request r JOIN file f ON f.id = r.file "
    return sum(size for (size,) in box.query(sql + "WHERE f.layer = 0 AND r.kind = 0 AND r.action = 0"))
