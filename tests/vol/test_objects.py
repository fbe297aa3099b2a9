"""Files and datasets are recorded as what and where they really are."""

import pytest
from recorded import FRESH, INHERITED, MEMORY, PROBE, READ, WRITE, build, events, openings, operations

CREATED = READ | WRITE | FRESH


def assert_stamped(box, opening):
    status = (box / opening.file).stat()
    assert opening.closed
    assert (opening.close_size, opening.close_mtime) == (status.st_size, status.st_mtime_ns)


def test_only_real_openings_leave_rows(box):
    box.traced(
        "task",
        """
        for mode in ("w", "w", "r+", "r"):
            with h5py.File("f.h5", mode) as f, h5py.File("f.h5", "r" if mode == "r" else "r+"):
                for refused in ("w", "x"):
                    try:
                        h5py.File("f.h5", refused)
                    except OSError:
                        pass
        assert h5py.is_hdf5("f.h5")
    """,
    )
    rows = openings(box)
    assert [row.mode for row in rows] == [CREATED, CREATED, READ | WRITE, READ, READ | PROBE]
    assert all(row.closed for row in rows)
    assert_stamped(box, rows[2])


def test_a_file_closes_with_its_last_dataset_wherever_it_has_moved(box):
    box.traced(
        "task",
        """
        file = h5py.h5f.create(b"old.h5")
        x = h5py.h5d.create(file, b"x", h5py.h5t.NATIVE_DOUBLE, h5py.h5s.create_simple((9000,)))
        del file
        os.rename("old.h5", "new.h5")
        os.chdir("/")
        x.write(h5py.h5s.ALL, h5py.h5s.ALL, np.ones(9000))
    """,
    )
    (row,) = openings(box)
    assert_stamped(box, row._replace(file="new.h5"))


@pytest.mark.parametrize("driver", ["stdio", "core"])
def test_stamps_follow_what_a_driver_writes_as_it_closes(box, driver):
    box.traced(
        "task",
        f"""
        with h5py.File("f.h5", "w", driver="{driver}") as f:
            f["x"] = np.ones(9000)
            os.chdir("/")
    """,
    )
    (row,) = openings(box)
    assert (row.mode, row.driver) == (CREATED, driver)
    assert_stamped(box, row)


@pytest.mark.parametrize(
    "name, options, members",
    [
        ("f%d.h5", "driver='family', memb_size=32768", ["f0.h5", "f1.h5", "f2.h5"]),
        ("f", "driver='split'", ["f-m.h5", "f-r.h5"]),
    ],
)
def test_members_name_their_whole(box, name, options, members):
    box.traced(
        "task",
        f"""
        with h5py.File("{name}", "w", {options}) as f:
            f["x"] = np.ones(9000)
        with h5py.File("{name}", "r", {options}) as f:
            f["x"][...]
    """,
    )
    for mode in (CREATED, READ):
        rows = [row for row in openings(box) if row.mode == mode]
        assert sorted((row.file, row.whole) for row in rows) == [(name, None)] + [(m, name) for m in members]
        for row in rows[1:]:
            assert_stamped(box, row)
    assert [o.file for o in operations(box)] == [name, name]


def test_what_never_reaches_a_disk(box):
    box.run('h5py.File("disk.h5", "w")["x"] = [1.0]')
    box.traced(
        "task",
        """
        import io
        h5py.File("core.h5", "w", driver="core", backing_store=False)["x"] = [1.0]
        h5py.File(io.BytesIO(), "w")["x"] = [1.0]
        with h5py.File("disk.h5", "r+", driver="core", backing_store=False) as f:
            f["x"][0] += 1
    """,
    )
    assert [row.mode for row in openings(box)] == [CREATED | MEMORY, CREATED | MEMORY, READ]
    assert [o.action for o in operations(box) if o.file == "disk.h5"] == ["read"]


def test_python_file_object_is_known_by_its_name(box):
    box.run('h5py.File("f.h5", "w")["x"] = [1.0]')
    box.traced("task", 'with h5py.File(open("f.h5", "rb")) as f: f["x"][0]')
    assert [(o.file, o.dataset) for o in operations(box)] == [("f.h5", "/x")]


def test_unbuffered_file_object_with_a_quote_in_its_name(box):
    box.traced("task", """with h5py.File(open("o'b.h5", "w+b", buffering=0), "w") as f: f["x"] = [1]""")
    assert [(o.file, o.dataset) for o in operations(box)] == [("o'b.h5", "/x")]


def test_descriptions(box):
    box.run("""
        with h5py.File("f.h5", "w", userblock_size=512) as f:
            f["plain"] = np.ones((2, 3), ">i4")
            f.create_dataset("unwritten", (2,), "S10")
            f.create_dataset("packed", (8, 8), [("a", "u1"), ("b", "f8", (2,))], chunks=(4, 8),
                             shuffle=True, compression="gzip")
            f.create_dataset("ragged", (2,), h5py.vlen_dtype("i2"), chunks=(1,))
            f.create_dataset("outside", data=[True], external=[("raw", 0, 1)])
            print(f["plain"].id.get_offset(), file=open("offset", "w"))
    """)
    box.traced(
        "task",
        """
        with h5py.File("f.h5", rdcc_nbytes=5000) as f:
            for x in f.values():
                x[...]
    """,
    )
    rows = box.query("""
        SELECT name, type, shape, layout, chunks, filters, cache_bytes, flags, address FROM dataset
        WHERE 0 < opened AND opened < closed ORDER BY name""")
    assert rows == [
        ("/outside", "enum<i1>", "1", 5, None, None, 0, 0, 0),
        ("/packed", "{a:u1,b:f8[2]}", "8,8", 2, "4,8", "shuffle,deflate", 5000, 0, 0),
        ("/plain", ">i4", "2,3", 1, None, None, 0, 0, int((box / "offset").read_text())),
        ("/ragged", "vlen<i2>", "2", 2, "1", None, 5000, 2, 0),
        ("/unwritten", "S10", "2", 1, None, None, 0, 0, 0),
    ]


def test_external_links_and_references_lead_to_the_real_dataset(box):
    box.run("""
        with h5py.File("data.h5", "w") as data, h5py.File("index.h5", "w") as index:
            data["g/x"] = data["g/y"] = np.ones(5)
            data.attrs["reference"] = data["g/y"].ref
            index["link"] = h5py.ExternalLink("data.h5", "/g")
    """)
    box.traced(
        "task",
        """
        with h5py.File("index.h5") as f:
            f["link/x"][...]
        with h5py.File("data.h5") as f:
            f[f.attrs["reference"]][...]
        with h5py.File("index.h5", "r+") as f:
            del f["link/x"]
    """,
    )
    assert [(o.file, o.dataset) for o in operations(box)] == [("data.h5", "/g/x"), ("data.h5", "/g/y")]
    ((token,),) = box.query("SELECT token FROM dataset WHERE name = '/g/x'")
    assert events(box) == [("unlink", "data.h5", "/g/x", None, token)]
    assert all(row.closed for row in openings(box))


def test_external_links_name_their_targets(box):
    (box / "sub").mkdir()
    box.traced(
        "task",
        """
        h5py.File("here.h5", "w").close()
        with h5py.File("sub/index.h5", "w") as f:
            f["a"] = h5py.ExternalLink("here.h5", "x")
            f["g/b"] = h5py.ExternalLink("later.h5", "/g/y")
    """,
    )
    assert box.query("SELECT file, path, text FROM event WHERE kind = 10") == [
        (2, str(box / "here.h5"), "/x"),
        (2, str(box / "sub/later.h5"), "/g/y"),
    ]


def test_sources_of_a_virtual_dataset_have_rows_and_requests(box):
    box.run("""
        h5py.File("source.h5", "w")["x"] = np.ones(5)
        layout = h5py.VirtualLayout((5,), "f8")
        layout[:] = h5py.VirtualSource("source.h5", "x", (5,))
        h5py.File("view.h5", "w").create_virtual_dataset("v", layout)
    """)
    box.traced("task", 'h5py.File("view.h5")["v"][...]')
    assert [(row.file, row.closed) for row in openings(box)] == [("view.h5", 1), ("source.h5", 1)]
    assert box.query("SELECT size, token > 0 FROM request WHERE kind = 0 AND file = 2") == [(40, 1)]


def test_links_moves_and_deletions(box):
    box.traced("task", [build(box, "transfers"), "names"])
    token = dict(box.query("SELECT name, token FROM dataset"))
    assert [o.dataset for o in operations(box, "read")] == ["/g/b"]
    assert events(box) == [
        ("link", "f.h5", "/g/c", None, token["/g/a"]),
        ("link", "f.h5", "/d", None, token["/g/a"]),
        ("move", "f.h5", "/g/c", "/g/e", 0),
        ("unlink", "f.h5", "/g/b", None, token["/g/b"]),
        ("remove", None, str(box / "f.h5"), None, 0),
    ]


def test_anonymous_dataset_and_its_second_name(box):
    box.traced(
        "task",
        """
        with h5py.File("f.h5", "w") as f:
            g = f.create_group("g")
            g["x"] = [1.0]
            f["alias"] = g["x"]
            f.move("g", "h")
            del g["x"]
    """,
    )
    ((token,),) = box.query("SELECT token FROM dataset WHERE name IS NULL AND flags = 1")
    assert [event[2:] for event in events(box)] == [
        ("/g/x", None, token),
        ("/alias", None, token),
        ("/g", "/h", 0),
        ("/h/x", None, 0),
    ]


def test_mounted_file_keeps_its_own_names(box):
    box.traced("task", [build(box, "transfers"), "mount"])
    assert {o.file for o in operations(box)} == {"child.h5"}
    assert [o.dataset for o in operations(box)] == ["/x", "/x", "/y", "/mnt/z"]
    assert [event[:3] for event in events(box)] == [("unlink", "child.h5", "/y")]


def test_forked_child_describes_what_it_inherited(box):
    box.run('h5py.File("f.h5", "w")["x"] = np.ones(5)')
    box.traced(
        "task",
        """
        x = h5py.File("f.h5")["x"]
        x[0]
        for reads in (True, False):
            if os.fork() == 0:
                if reads:
                    x[1]
                sys.exit()
            os.wait()
    """,
    )
    assert sorted(row.mode for row in openings(box)) == [READ, READ | INHERITED]
    assert sorted(box.query("SELECT name, type, flags FROM dataset")) == [("/x", "f8", 0), ("/x", "f8", 4)]
    assert sorted(o.selection for o in operations(box)) == ["0", "1"]


def test_swmr_reader_follows_the_extent(box):
    box.traced(
        "task",
        """
        import subprocess
        READER = '''if True:
            import h5py, numpy as np
            x = h5py.File("f.h5", swmr=True)["x"]
            for _ in range(2):
                x.refresh()
                x.id.read(h5py.h5s.ALL, h5py.h5s.ALL, np.zeros(9))
                print(flush=True)
                input()'''
        with h5py.File("f.h5", "w", libver="latest") as f:
            x = f.create_dataset("x", data=np.ones(4), maxshape=(None,))
            f.swmr_mode = True
            reader = subprocess.Popen([sys.executable, "-c", READER], stdin=-1, stdout=-1)
            reader.stdout.readline()
            x.resize((9,))
            x[4:] = 2
            x.flush()
            reader.communicate(b"\\n\\n")
    """,
    )
    assert [(o.dataset, o.selection) for o in operations(box, "read")] == [("/x", "0:4"), ("/x", "0:9")]
    assert [(o.dataset, o.selection) for o in operations(box, "write")] == [("/x", "0:4"), ("/x", "4:9")]
