"""serialized-threads, and examples/direct-access."""

import sys

from sandbox import SOURCE

# A busy machine stretches the pauses between calls, and a fast one shrinks the saving.
ANY_QUEUE = ("--set", "serialized-threads.min-seconds=0", "--set", "serialized-threads.busy-share=0")
BYTES = 64 << 20


def test_the_example(box):
    done = box.run([SOURCE / "examples/direct-access/run.sh"], HDF5_ROOT=sys.prefix)
    assert "agree" in done.stdout
    for run, queued in ("before", {"field.h5:/field"}), ("after", set()):
        box.trace = box / run
        report = box.report(*ANY_QUEUE)
        assert report.subjects("serialized-threads") == queued
        assert report.edges == {("write", "read")}
        assert report.total("bytes_written", "write", "field.h5:/field") == BYTES
        assert report.total("bytes_read", "read", "field.h5:/field") == BYTES


def test_only_datasets_fit_for_direct_access_are_pointed_to(box):
    script = """
        with h5py.File("a.h5", "w") as f:
            f["plain"] = rng.random((16, 20000))
            f.create_dataset("packed", data=f["plain"], chunks=(1, 20000), compression="gzip")
    """
    box.run(script)
    script = """
        from concurrent.futures import ThreadPoolExecutor
        f = h5py.File("a.h5")
        pools = [ThreadPoolExecutor(1) for _ in range(int(sys.argv[1]))]
        for row in range(16):
            pools[row % len(pools)].submit(lambda: (f["plain"][row], f["packed"][row])).result()
    """
    box.traced("alone", script, 1)
    box.traced("crowd", script, 4)
    report = box.report(*ANY_QUEUE)
    (finding,) = report.findings("serialized-threads")
    assert [report.stage_of[task] for task in finding["tasks"]] == ["crowd"]
    assert report.subjects("serialized-threads") == {"a.h5:/plain"}
    assert "/packed (filters)" in str(finding["evidence"])
