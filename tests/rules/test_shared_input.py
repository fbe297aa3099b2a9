from scenes import MEGABYTES


def test_shared_input(placement_report):
    (finding,) = placement_report.findings("shared-input")
    assert placement_report.subjects("shared-input") == {"shared.h5:/x"}
    assert (len(finding["tasks"]), finding["bytes"]) == (4, 3 * MEGABYTES)


def test_small_datasets_of_a_series_count_together(box):
    box.launched(
        "driver",
        """
        import dayu
        with dayu.task("identify"):
            for hour in range(8): h5py.File(f"clouds{hour}.h5", "w")["x"] = rng.random(10_000)
        for name in "track", "measure", "map":
            with dayu.task(name):
                for hour in range(8): h5py.File(f"clouds{hour}.h5")["x"][:]
        """,
    )
    (finding,) = box.report().findings("shared-input")
    assert len(finding["objects"]) == 8 and len(finding["steps"]) == 3
