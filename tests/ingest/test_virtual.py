"""Reads and writes through virtual datasets, and the rule missing-source."""

import pytest

PARTS = """
    for name in sys.argv[1:]:
        with h5py.File(f"{name}.h5", "w") as f:
            f.create_dataset("x", data=rng.random((128, 128)), maxshape=(None, 128))
"""
# stack(name, sources) makes name.h5:/x, in which each "file:dataset" has 128 rows.
STACK = """
    def stack(name, *sources, rows=128):
        layout = h5py.VirtualLayout((rows * len(sources), 128), "f8")
        layout.dcpl.set_obj_track_times(False)
        for i, source in enumerate(sources):
            layout[rows * i : rows * (i + 1)] = h5py.VirtualSource(*source.split(":"), (rows, 128))
        with h5py.File(f"{name}.h5", "a") as f:
            f.create_virtual_dataset("x", layout)
"""
# Each part is a task of its own, without the cost of a process.
PRODUCE = """
    import dayu
    for name in sys.argv[1:]:
        with dayu.task(name), h5py.File(f"{name}.h5", "w") as f:
            f.create_dataset("x", data=rng.random((128, 128)), maxshape=(None, 128))
"""
ROW = 128 * 8


def producers(report, reader):
    return {source for source, target in report.edges if target == reader}


def test_a_read_reaches_only_its_sources(box):
    box.launched("make", PRODUCE, "a", "b", "c")
    box.traced("stitch", STACK + '    stack("view", "a.h5:x", "b.h5:x", "c.h5:x")')
    box.traced("use", 'x = h5py.File("view.h5")["x"]\nfor row in range(100, 140): x[row]')
    report = box.report()
    assert producers(report, "use") == {"a", "b", "stitch"}
    assert report.total("bytes_read", "use", "a.h5:/x") == 28 * ROW
    assert report.total("reads", "use", "b.h5:/x") == 12
    assert report.verdicts("unused-output") == {"c.h5:/x": "warning likely"}


def test_strided_and_reshaping_mappings(box):
    box.launched(
        "make",
        """
        import dayu
        with h5py.File("a.h5", "w") as f:
            x = f.create_dataset("x", (128, 128), "f8")
            for name, rows in [("even", np.s_[::2]), ("odd", np.s_[1::2])]:
                with dayu.task(name):
                    x[rows] = 1
        layout = h5py.VirtualLayout((2 * 8 * 128,), "f8")
        layout[::2] = h5py.VirtualSource("a.h5", "x", (128, 128))[:8]
        with h5py.File("view.h5", "w") as f:
            f.create_virtual_dataset("x", layout)
        with h5py.File("view.h5") as f:
            for name, part in [("row3", np.s_[768:1024]), ("gaps", np.s_[1::2]), ("both", np.s_[254:257])]:
                with dayu.task(name):
                    f["x"][part]
        """,
    )
    report = box.report()
    assert producers(report, "row3") == {"make", "odd"}
    assert producers(report, "gaps") == {"make"}
    assert producers(report, "both") == {"make", "even", "odd"}
    assert not report.findings("missing-source")


@pytest.mark.parametrize("mode", ["r", "r+"])
def test_nested_views_that_were_made_untraced(box, mode):
    box.launched("make", PRODUCE, "a", "b", "c")
    box.run(
        STACK
        + """
    stack("inner", "a.h5:x", "b.h5:x", "c.h5:x")
    stack("middle", "inner.h5:x", rows=384)
    stack("outer", "middle.h5:x", rows=384)
    """
    )
    box.traced("use", f'h5py.File("outer.h5", "{mode}")["x"][130:140]')
    report = box.report()
    assert producers(report, "use") == {"b"}
    assert "b.h5:/x" not in report.subjects("unused-output")


def test_a_write_lands_in_the_source(box):
    box.launched("make", PRODUCE, "a", "b")
    box.traced("stitch", STACK + '    stack("view", "a.h5:x", "b.h5:x")')
    box.traced("edit", 'with h5py.File("view.h5", "r+") as f: f["x"][128:] = 0')
    box.traced("direct", 'h5py.File("b.h5")["x"][...]')
    box.traced("through", 'h5py.File("view.h5")["x"][...]')
    report = box.report()
    assert producers(report, "direct") == {"edit"}
    assert producers(report, "through") == {"a", "edit", "stitch"}
    assert report.verdicts("unused-output") == {"b.h5:/x": "warning certain"}


def test_unlimited_and_numbered_mappings_follow_the_extent(box):
    box.launched(
        "make",
        """
        import dayu
        from h5py import h5d, h5p, h5s, h5t

        def make(number):
            with dayu.task(f"part{number}"), h5py.File(f"100%_{number}.h5", "w") as f:
                f["x"] = np.ones((4, 6))

        with h5py.File("log.h5", "w") as f:
            f.create_dataset("x", data=np.ones((2, 6)), maxshape=(None, 6))
        with h5py.File("view.h5", "w") as f:
            space = h5s.create_simple((0, 6), (h5s.UNLIMITED, 6))
            space.select_hyperslab((0, 0), (h5s.UNLIMITED, 1), (4, 1), (4, 6))
            options = h5p.create(h5p.DATASET_CREATE)
            options.set_virtual(space, b"100%%_%b.h5", b"x", h5s.create_simple((4, 6)))
            h5d.create(f.id, b"numbered", h5t.NATIVE_DOUBLE, space, dcpl=options)
            layout = h5py.VirtualLayout((4, 6), "f8", maxshape=(None, 6))
            source = h5py.VirtualSource("log.h5", "x", (2, 6), maxshape=(None, 6))
            layout[0 : h5s.UNLIMITED : 2] = source[0 : h5s.UNLIMITED]
            f.create_virtual_dataset("growing", layout)

        with h5py.File("view.h5") as f:
            numbered = f["numbered"].id
            for number in range(3):
                make(number)
                with dayu.task(f"read{number}"):
                    assert h5py.Dataset(numbered)[-1].all()
        with dayu.task("append"), h5py.File("log.h5", "r+") as f:
            f["x"].resize(5, axis=0)
            f["x"][2:] = 2
        with dayu.task("tail"):
            assert h5py.File("view.h5")["growing"][8, 0] == 2
        """,
    )
    report = box.report()
    for number in range(3):
        assert producers(report, f"read{number}") == {"make", f"part{number}"}
    assert producers(report, "tail") == {"make", "append"}
    assert not report.findings("missing-source")


@pytest.mark.parametrize("prefix", ["${ORIGIN}/../far", "/nowhere:far"])
def test_sources_are_found_as_hdf5_finds_them(box, prefix):
    for folder in ("far", "views"):
        (box / folder).mkdir()
    box.launched("make", PRODUCE, "far/a", "views/a", "views/b", "b", "c")
    box.run(STACK + '    stack("views/view", "a.h5:x", "/moved/away/b.h5:x", "c.h5:x")')
    box.traced("use", 'assert h5py.File("views/view.h5")["x"][...].all()', HDF5_VDS_PREFIX=prefix)
    assert producers(box.report(), "use") == {"far/a", "views/b", "c"}


def test_links_in_sources_lead_to_the_real_dataset(box):
    box.launched("make", PRODUCE, "a", "b")
    box.traced(
        "stitch",
        STACK
        + """
    with h5py.File("view.h5", "w") as f, h5py.File("index.h5", "w") as index:
        index["far"] = h5py.ExternalLink("a.h5", "/x")
        f["near"] = h5py.ExternalLink("b.h5", "/x")
        f["alias"] = h5py.SoftLink("/near")
    stack("view", "index.h5:far", ".:alias")
    """,
    )
    box.traced("use", 'assert h5py.File("view.h5")["x"][...].all()')
    report = box.report()
    assert producers(report, "use") == {"a", "b", "stitch"}
    assert not report.findings("missing-source")


@pytest.mark.parametrize("mode", ["r", "r+"])
def test_untraced_sources_own_their_requests(box, mode):
    box.run(STACK + PARTS + '    stack("view", "a.h5:x", "b.h5:x")', "a", "b")
    box.traced("use", f'h5py.File("view.h5", "{mode}")["x"][120:]')
    assert box.report().total("bytes_read", "use", "a.h5:/x") == 8 * ROW
    raw = [row for row in box.requests() if row["kind"] == "raw" and row["file"].endswith("b.h5")]
    assert {row["dataset"] for row in raw} == {"/x"}


def test_only_a_read_of_a_missing_source_warns(box):
    box.traced(
        "make", STACK + PARTS + '    stack("view", "a.h5:x", "a.h5:y", "late.h5:x", "never.h5:x")', "a"
    )
    box.traced("fine", 'h5py.File("view.h5")["x"][:128]')
    box.traced("early", 'h5py.File("view.h5")["x"][:384]')
    box.traced("late", PARTS, "late")
    box.traced("after", 'h5py.File("view.h5")["x"][256:384]')
    report = box.report()
    (finding,) = report.findings("missing-source", severity="warning", confidence="certain")
    assert report.subjects("missing-source") == {"a.h5:/y", "late.h5:/x"}
    assert [report.stage_of[task] for task in finding["tasks"]] == ["early"]
    assert finding["fill_bytes"] == 256 * ROW
    assert producers(report, "early") == {"make"}
    assert producers(report, "after") == {"make", "late"}


def test_many_sources_leave_rows_only_where_read(box):
    box.run(STACK + PARTS + '    stack("view", *["a.h5:x"] * 400)', "a")
    box.traced("use", 'h5py.File("view.h5")["x"][:: 128 * 100]')
    assert box.query("SELECT count(*) FROM mapping") == [(4,)]
    assert box.report().total("bytes_read", "use", "a.h5:/x") == 4 * ROW


def test_the_program_notices_nothing(box):
    program = (
        STACK
        + PARTS
        + """
    import hashlib, pathlib
    pathlib.Path("view.h5").unlink(missing_ok=True)
    stack("view", "a.h5:x", "a.h5:y", "absent.h5:x", ".:z", "b.h5:x")
    for mode in ("r", "r+"):
        with h5py.File("view.h5", mode) as f:
            print([bool(row.any()) for row in f["x"][::128]], h5py.h5f.get_obj_count())
            if mode == "r+":
                f["x"][512:600] = 7
    print([hashlib.md5(open(name, "rb").read()).hexdigest() for name in ("view.h5", "a.h5", "b.h5")])
    """
    ).replace("rng.random", "np.ones")
    plain, traced = box.run(program, "a", "b"), box.traced("all", program, "a", "b")
    assert (traced.stdout, traced.stderr) == (plain.stdout, plain.stderr)
