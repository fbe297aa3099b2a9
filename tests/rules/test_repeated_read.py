from scenes import finding_on


def test_repeated_read(layouts_report):
    assert layouts_report.subjects("repeated-read") == {"again.h5:/x", "own.h5:/x", "reopened.h5"}
    assert finding_on(layouts_report, "repeated-read", "again")["bytes"] == 5 * 8 * 1024 * 1024


def test_workers_that_each_read_once_do_not_repeat(box):
    box.traced("write", 'h5py.File("t.h5", "w")["x"] = rng.random(300_000)')
    box.traced(
        "read",
        """
        for worker in range(4):
            if os.fork() == 0:
                x = h5py.File("t.h5")["x"]
                x[...], [x[number] for number in range(400)]
                os._exit(0)
            os.wait()
        """,
    )
    assert box.report()["findings"] == []


def test_reads_through_a_virtual_dataset_count_once(box):
    box.traced(
        "write",
        """
        layout = h5py.VirtualLayout((2, 300_000), "f8")
        for part in range(2):
            with h5py.File(f"part{part}.h5", "w") as f:
                f["x"] = rng.random(300_000)
                layout[part] = h5py.VirtualSource(f["x"])
        h5py.File("view.h5", "w").create_virtual_dataset("x", layout)
        """,
    )
    box.traced("read", 'x = h5py.File("view.h5")["x"]; [x[:, :100_000] for _ in range(5)]')
    report = box.report()
    assert report.subjects("repeated-read") == {"view.h5:/x"}
    assert report.subjects("partly-used") == {"part0.h5:/x", "part1.h5:/x"}


def test_a_store_that_grows_is_not_opened_in_vain(box):
    box.launched(
        "grow",
        """
        import zarr
        group = zarr.create_group("out.zarr", zarr_format=2)
        x = group.create_array("x", shape=(0,), chunks=(100,), dtype="f8")
        for _ in range(120):
            x.append(rng.random(1))
            zarr.consolidate_metadata("out.zarr")
        """,
    )
    report = box.report()
    assert report.subjects("rewritten-metadata") == {"out.zarr"}
    assert not report.findings("repeated-read")


def test_values_that_change_are_not_to_be_cached(box):
    box.launched(
        "count",
        """
        import zarr
        zarr.create_array("sum.zarr", data=rng.random(1000))
        for _ in range(60):
            total = zarr.open("sum.zarr", mode="r+")
            total[:] = total[:] + 1
        """,
    )
    (action,) = box.report("--only=repeated-read", "--set=action.min-seconds=0", "--set=action.min-share=0")[
        "actions"
    ]
    assert (action["kind"], action["code"].split("  #")[0]) == ("keep-open", 'z = zarr.open(path, mode="a")')
