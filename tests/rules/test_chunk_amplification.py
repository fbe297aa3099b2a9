import h5py
import numpy as np
from scenes import finding_on


def test_chunk_amplification(layouts_report):
    assert layouts_report.subjects("chunk-amplification") == {
        "tall_chunks.h5:/x",
        "rewritten.h5:/x",
        "column.h5:/x",
    }
    tall = finding_on(layouts_report, "chunk-amplification", "tall_chunks")
    assert (tall["chunks"], tall["cache_bytes"]) == ([1, 1024], 8 * 1024 * 1024)
    assert tall["advice"].startswith("Open it with a chunk cache of 8 MiB")
    assert finding_on(layouts_report, "chunk-amplification", "column")["chunks"] == [1024, 1]


def test_the_advised_cache_works_for_many_chunks(box):
    with h5py.File(box / "t.h5", "w") as file:
        file.create_dataset("x", data=np.ones((2048, 128)), chunks=(1, 128), compression="lzf")
    walk = """
        x = h5py.File("t.h5", rdcc_nbytes=int(sys.argv[1]), rdcc_nslots=int(sys.argv[2]))["x"]
        for column in range(4):
            x[:, column]
    """
    box.traced("walk", walk, 2**20, 521)
    (finding,) = box.report().findings("chunk-amplification")
    box.trace = box / "advised"
    box.traced("walk", walk, finding["cache_bytes"], finding["cache_slots"])
    assert sum(row["op"] == "read" and row["kind"] == "raw" for row in box.requests()) == 2048
