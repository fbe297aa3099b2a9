def test_dense_selections_are_reported_and_sparse_or_short_ones_are_not(box):
    box.run(
        """
        with h5py.File("a.h5", "w") as f:
            for name in "listed", "masked", "few", "block":
                f[name] = np.arange(400_000.0)
            f.create_dataset("stepped", data=np.ones((1000, 1000), "f4"), chunks=(100, 100))
            f.create_dataset("sparse", (40_000, 100_000), "f8", chunks=(1, 1000))
        """
    )
    box.traced(
        "pick",
        """
        with h5py.File("a.h5") as f:
            mask = rng.random(400_000) < 0.1
            f["listed"][np.flatnonzero(mask)], f["masked"][mask], f["stepped"][::2, ::2]
            f["few"][[1, 7, 399_000]], f["block"][100:300_000]
            f["sparse"][::20, ::20_000]
        """,
    )
    report = box.report()
    assert report.subjects("slow-selection") == {"a.h5:/listed", "a.h5:/masked", "a.h5:/stepped"}
    assert report.findings("slow-selection", pieces=500 * 500)
    assert not report.subjects("partly-used") & report.subjects("slow-selection")
