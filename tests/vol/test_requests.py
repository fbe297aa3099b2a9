"""Low-level requests are the system calls, and belong to the right dataset."""

import re
import shutil
from collections import Counter

import h5py
import pytest
from recorded import requests

LOAD = """
    with h5py.File("{name}", "w", {options}) as f:
        flat = f.create_dataset("flat", (48, 300), "f8")
        tiles = f.create_dataset("tiles", (48, 300), "f8", chunks=(8, 50))
        packed = f.create_dataset("packed", (48, 300), "f8", chunks=(16, 30), compression="gzip")
        for row in range(48):
            flat[row] = tiles[row] = packed[row] = rng.random(300)
        f.attrs["note"] = "variable"
        f.copy("packed", "copy")
    with h5py.File("{name}", "r", {reading}) as f:
        f["tiles"][3:20], f["packed"][:, 5], f["flat"][10], f.attrs["note"]
"""
FAMILY = "driver='family', memb_size=65536"


def system_calls(box, program):
    """The (file, action, offset, size) that were asked for, and those that moved bytes."""
    strace = ["strace", "-y", "-s0", "-e", "trace=pread64,pwrite64", "-o", "calls.txt"]
    box.traced("task", strace + box.command(program))
    pattern = r"p(read|write)64\(\d+<[^>]*/([^/>]*\.h5)>, .*, (\d+), (\d+)\)\s+= (\d+)"
    calls = [
        ((file, action, int(offset), int(size)), int(moved))
        for action, file, size, offset, moved in re.findall(pattern, (box / "calls.txt").read_text())
    ]
    return Counter(call for call, _ in calls), Counter(call for call, moved in calls if moved)


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize(
    "name, options, reading",
    [
        ("f.h5", "userblock_size=1024", ""),
        ("f.h5", "fs_strategy='page', page_buf_size=16384", "page_buf_size=16384"),
        ("f", "driver='split'", "driver='split'"),
    ],
)
def test_requests_equal_the_system_calls(box, name, options, reading):
    asked, moved = system_calls(box, LOAD.format(name=name, options=options, reading=reading))
    recorded = Counter((r.file, r.action, r.offset, r.size) for r in requests(box))
    assert moved.total() > 50
    assert moved <= recorded <= asked


def test_family_requests_lie_in_their_members(box):
    box.traced("task", LOAD.format(name="f%d.h5", options=FAMILY, reading=FAMILY))
    assert all(re.fullmatch(r"f\d\.h5", r.file) and r.offset + r.size <= 65536 for r in requests(box))
    assert sum(r.size for r in requests(box) if (r.dataset, r.action) == ("/tiles", "write")) == 48 * 300 * 8


@pytest.mark.parametrize("options", ["userblock_size=512", "fs_strategy='page', page_buf_size=16384"])
def test_raw_writes_lie_in_their_owners_storage(box, options):
    box.traced("task", LOAD.format(name="f.h5", options=options, reading=""))
    storage = {}
    with h5py.File(box / "f.h5") as f:
        storage["/flat"] = [(f["flat"].id.get_offset(), 48 * 300 * 8)]
        for name in ("/tiles", "/packed", "/copy"):
            chunks = map(f[name].id.get_chunk_info, range(f[name].id.get_num_chunks()))
            storage[name] = [(chunk.byte_offset, chunk.size) for chunk in chunks]
        # Some releases leave the user block out of a chunk's address.
        shifts = (0, f.userblock_size)

    written = [r for r in requests(box) if r.raw and r.action == "write" and r.dataset]
    assert {r.dataset for r in written} >= ({"/flat"} if "page" in options else set(storage))
    for r in written:
        assert any(
            at <= r.offset - moved and r.offset - moved + r.size <= at + size
            for at, size in storage[r.dataset]
            for moved in shifts
        ), r


def test_evicted_heaps_belong_to_the_dataset_that_filled_them(box):
    box.traced(
        "task",
        """
        with h5py.File("f.h5", "w") as f:
            ragged = f.create_dataset("ragged", (400,), h5py.vlen_dtype("i2"))
            flat = f.create_dataset("flat", (400, 10), "f8", chunks=(1, 10))
            for row in range(400):
                ragged[row] = np.ones(20000, "i2")
                flat[row] = 1
    """,
    )
    written = Counter()
    for r in requests(box):
        written[r.dataset] += r.size * (r.raw and r.action == "write")
    assert written["/flat"] == 400 * 80
    assert written["/ragged"] >= 400 * 40000
