def test_only_pairs_without_a_routine_are_reported(box):
    box.traced(
        "convert",
        """
        pairs = {"soft": (">u2", "f4"), "swapped": (">f4", "f4"), "widened": ("i2", "f8")}
        pairs |= {"same": (">i4", ">i4")}
        with h5py.File("a.h5", "w") as f:
            for name, (stored, held) in pairs.items():
                f.create_dataset(name, (200_000,), stored)[...] = np.ones(200_000, stored)
            f.create_dataset("written", (200_000,), ">f4")[...] = np.ones(200_000)
            f["short"] = np.ones(100, ">u2")
        with h5py.File("a.h5") as f:
            for name, (stored, held) in pairs.items():
                f[name].astype(held)[...]
            f["short"].astype("f4")[...]
        """,
    )
    messages = sorted(
        finding["message"].partition(" of ")[2] for finding in box.report().findings("slow-conversion")
    )
    assert len(messages) == 2
    assert "a.h5:/soft from >u2 to f4" in messages[0] and "a.h5:/written from f8 to >f4" in messages[1]
