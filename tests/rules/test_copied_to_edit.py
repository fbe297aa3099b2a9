def test_only_a_small_change_that_takes_the_old_name_is_reported(box):
    box.run(
        'for name in "patched", "redone", "kept": h5py.File(name + ".h5", "w")["x"] = rng.random(400_000)'
    )
    box.launched(
        "edit",
        """
        import shutil
        for name, added in ("patched", 100), ("redone", 400_000), ("kept", 100):
            shutil.copy(name + ".h5", "new.h5")
            with h5py.File("new.h5", "a") as f:
                f["y"] = rng.random(added)
            os.replace("new.h5", "beside.h5" if name == "kept" else name + ".h5")
        """,
    )
    assert box.report().subjects("copied-to-edit") == {"patched.h5"}
