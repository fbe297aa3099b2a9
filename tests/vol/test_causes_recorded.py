"""What the connector records so that a slow call can be explained."""

from recorded import READ


def test_conversions_levels_and_slots(box):
    box.traced(
        "task",
        """
        with h5py.File("a.h5", "w") as f:
            f["swapped"], f["same"] = np.zeros(9, ">u2"), np.zeros(9, ">u2")
            f.create_dataset("packed", data=np.zeros(9), compression=7, rdcc_nslots=1009, rdcc_nbytes=1 << 20)
            f["narrowed"] = np.zeros(9)
        with h5py.File("a.h5") as f:
            f["swapped"].astype("f4")[:], f["same"][:], f["narrowed"].astype(">i2")[:]
        """,
    )
    converted = box.query("SELECT name, memory_type FROM dataset WHERE memory_type")
    assert sorted(converted) == [("/narrowed", 2 * 256 + 128 + ord("i")), ("/swapped", 4 * 256 + ord("f"))]
    assert box.query("SELECT deflate_level, cache_slots FROM dataset WHERE filters NOT NULL") == [(7, 1009)]


def test_the_format_is_known_to_writers_and_readers(box):
    box.traced(
        "task",
        """
        for name in "earliest", "latest":
            h5py.File(name, "w", libver=name).close()
            h5py.File(name).close()
        """,
    )
    rows = box.query(f"SELECT path LIKE '%earliest', old_format FROM file WHERE mode & {READ} AND layer = 0")
    assert sorted(rows) == [(0, 0), (0, 0), (1, 1), (1, 1)]


def test_flushes_groups_and_attributes_are_timed(box):
    box.traced(
        "task",
        """
        with h5py.File("flushed.h5", "w") as f:
            x = f.create_dataset("x", data=[1])
            f.flush(), f.flush(), x.flush()
        with h5py.File("named.h5", "w") as f:
            for number in range(50):
                f.create_group(f"g{number}").attrs["a"] = 1
        """,
    )
    assert box.query("SELECT count(*), min(busy) > 0 FROM event WHERE kind = 11") == [(3, 1)]
    ((lookups, busy),) = box.query("SELECT lookups, lookup_busy FROM file WHERE path LIKE '%named.h5'")
    assert lookups >= 100 and busy > 0
