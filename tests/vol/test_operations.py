"""Every read, write and resize leaves its selection and bytes."""

import numpy as np
import pytest
from recorded import build, operations, points, requests, selections
from sandbox import Sandbox


@pytest.fixture(scope="module")
def transfers(tmp_path_factory):
    return build(Sandbox(tmp_path_factory.mktemp("build")), "transfers")


@pytest.mark.parametrize("internals", ["1", "0"])
def test_offsets_are_applied_and_points_keep_their_order(box, transfers, internals):
    box.traced("task", [transfers, "offsets"], DAYU_HDF5_INTERNALS=internals)
    assert [(o.selection, o.bytes) for o in operations(box)] == [
        ("3:8:3:2,0:2", 32),
        ("1,3:5;5:7,0", 16),
        ("8,5;1,1;8,5", 12),
        ("", 0),
    ]


def test_selection_in_a_transfer_list(box, transfers):
    box.traced("task", [transfers, "listed"])
    assert [(o.selection, o.bytes) for o in operations(box)] == [("1:4,2:6", 48), (None, 52)]


def test_dataspace_of_another_rank(box, transfers):
    box.traced("task", [transfers, "other_rank"])
    assert [(o.selection, o.bytes) for o in operations(box)] == [("0:10,0:10", 400), (None, 80)]


def test_several_datasets_in_one_call(box, transfers):
    box.traced("task", [transfers, "multi"])
    rows = {"/a": 200, "/b": 199, "/c": 198}
    for action in ("write", "read"):
        assert selections(box, action) == [(name, f"0:{n},0:200") for name, n in rows.items()]
        owned = {r.dataset: r.size for r in requests(box) if r.raw and r.action == action}
        assert owned == {name: n * 800 for name, n in rows.items()}


def test_measuring_variable_length_data_is_no_read(box, transfers):
    box.traced("task", [transfers, "measured"])
    assert [(o.action, o.bytes) for o in operations(box)] == [("write", 32)]


def test_asking_for_a_chunks_size_is_no_read(box, transfers):
    box.traced("task", [transfers, "chunk_size"])
    assert [(o.action, o.selection, o.calls) for o in operations(box)] == [
        ("write", "4:8", 1),
        ("read", "4:8", 1),
    ]


def test_whole_scalar_and_empty_datasets(box):
    box.traced(
        "task",
        """
        with h5py.File("f.h5", "w") as f:
            from h5py.h5s import NULL, SCALAR, create, create_simple
            spaces = create_simple((3, 4)), create(SCALAR), create_simple((0, 4)), create(NULL)
            for name, space in zip("abcd", spaces):
                dataset = h5py.h5d.create(f.id, name.encode(), h5py.h5t.NATIVE_DOUBLE, space)
                dataset.write(h5py.h5s.ALL, h5py.h5s.ALL, np.zeros(12))
    """,
    )
    assert [(o.selection, o.bytes) for o in operations(box)] == [("0:3,0:4", 96), ("()", 8), ("", 0), ("", 0)]


def test_direct_chunks_are_clipped_to_the_extent(box):
    box.traced(
        "task",
        """
        x = h5py.File("f.h5", "w").create_dataset("x", (10, 5), "i2", chunks=(4, 4))
        x.id.write_direct_chunk((8, 4), bytes(32))
        x.id.read_direct_chunk((8, 4))
    """,
    )
    assert [(o.selection, o.bytes, o.route) for o in operations(box)] == [("8:10,4", 4, 1)] * 2


def test_long_selections_go_on_in_further_rows(box):
    box.traced(
        "task",
        """
        x = h5py.File("f.h5", "w").create_dataset("x", (400, 400), "u1")
        wanted = rng.integers(0, 400, (30000, 2))
        space = x.id.get_space()
        space.select_elements(wanted)
        x.id.read(h5py.h5s.create_simple((30000,)), space, np.zeros(30000, "u1"))
        mask = rng.random((400, 400)) < 0.1
        space.select_none()
        for start in np.argwhere(mask):
            space.select_hyperslab(tuple(start), (1, 1), op=h5py.h5s.SELECT_OR)
        x.id.write(h5py.h5s.create_simple((mask.sum(),)), space, np.zeros(mask.sum(), "u1"))
        np.savez("expected", read=wanted, write=np.argwhere(mask))
    """,
    )
    for action, order in (("read", list), ("write", sorted)):
        rows, expected = operations(box, action), np.load(box / "expected.npz")[action]
        assert len(rows) > 1
        assert [(o.calls, o.bytes) for o in rows] == [(1, len(expected))] + [(0, 0)] * (len(rows) - 1)
        assert np.array_equal(order(point for o in rows for point in points(o.selection)), expected)


def calls_of(operation):
    for k in range(operation.calls):
        shift = np.eye(2, dtype=int)[operation.axis] * k * operation.step
        yield (np.array(points(operation.selection)) + shift).tolist()


def test_runs_spell_out_to_the_calls_that_were_made(box):
    done = box.traced(
        "task",
        """
        f = h5py.File("f.h5", "w")
        handles = [f.create_dataset("x", (60, 60), "u1"), f["x"]]
        grid = np.stack(np.indices((60, 60)), -1)
        for _ in range(60):
            at, size = rng.integers(20, 30, 2), rng.integers(1, 4)
            axis, step = rng.integers(2), rng.integers(-3, 4)
            x, stride = handles[rng.integers(2)], rng.integers(1, 3)
            for _ in range(rng.integers(1, 6)):
                key = np.s_[at[0] : at[0] + size, at[1] : at[1] + 4 : stride]
                x[key]
                print(grid[key].reshape(-1, 2).tolist())
                at[axis] += step
    """,
    )
    recorded = [str(call) for operation in operations(box) for call in calls_of(operation)]
    assert recorded == done.stdout.splitlines()


def test_appending_takes_few_rows_and_a_shrink_ends_the_run(box):
    box.traced(
        "task",
        """
        f = h5py.File("f.h5", "w")
        both = [f.create_dataset(name, (0, 4), "f8", maxshape=(None, 4)) for name in "xy"]
        for row in range(400):
            for x in both:
                x.resize(row + 1, axis=0)
                x[row] = 1
        x.resize(1, axis=0)
        x.resize(401, axis=0)
        x[400] = 1
    """,
    )
    rows = [o for o in operations(box) if o.dataset == "/y"]
    assert [(o.action, o.selection, o.calls) for o in rows[-3:]] == [
        ("resize", "0,0:4", 1),
        ("resize", "0:401,0:4", 1),
        ("write", "400,0:4", 1),
    ]
    for action in ("write", "resize"):
        assert sum(o.calls for o in rows[:-3] if o.action == action) == 400
    assert len(rows) < 400  # a busy machine's pauses end runs too


def test_variable_length_payload(box):
    box.traced(
        "task",
        """
        with h5py.File("f.h5", "w") as f:
            f["text"] = np.array(["a", "bé"], h5py.string_dtype())
            f["mixed"] = np.array([(1, "four")], [("n", "i8"), ("s", h5py.string_dtype())])
        with h5py.File("f.h5") as f:
            f["text"][1], f["mixed"][0]
    """,
    )
    assert [o.bytes for o in operations(box, "write")] == [4, 12]
    assert [o.bytes for o in operations(box, "read") if o.dataset == "/text"] == [3]


def test_copying_a_group(box):
    box.run("""
        with h5py.File("in.h5", "w") as f:
            f["g/x"], f["g/deep/y"] = np.ones((100, 100)), np.ones(30000, "i4")
            f["g/text"] = np.array(["abc", "de"], h5py.string_dtype())
    """)
    box.traced(
        "task",
        """
        with h5py.File("in.h5") as f, h5py.File("out.h5", "w") as out:
            f.copy("g", out, "all")
            f.copy("g", out, "top", shallow=True)
            f.copy("g/x", out, "one")
    """,
    )
    copies = box.query("""
        SELECT s.name, d.name, d.flags & 1, o.selection, o.bytes FROM operation o
        JOIN dataset d ON d.id = o.dataset JOIN dataset s ON s.id = o.source WHERE o.route = 2""")
    assert sorted(copies) == [
        ("/g/deep/y", "/all/deep/y", 1, "0:30000", 120000),
        ("/g/text", "/all/text", 1, "0:2", 5),
        ("/g/text", "/top/text", 1, "0:2", 5),
        ("/g/x", "/all/x", 1, "0:100,0:100", 80000),
        ("/g/x", "/one", 1, "0:100,0:100", 80000),
        ("/g/x", "/top/x", 1, "0:100,0:100", 80000),
    ]
    assert sorted(o.dataset for o in operations(box, "read")) == sorted(copy[0] for copy in copies)
    written = {r.dataset: r.size for r in requests(box) if r.action == "write" and r.raw and r.size > 5000}
    assert written == {"/all/deep/y": 120000, "/all/x": 80000, "/top/x": 80000, "/one": 80000}


def test_attributes_name_their_owner(box):
    box.traced(
        "task",
        """
        with h5py.File("f.h5", "w") as f:
            x = f.create_dataset("x", (1,), "f8")
            h5py.h5a.create(f.id, b"n" * 300, h5py.h5t.NATIVE_DOUBLE, h5py.h5s.create_simple((3,)),
                            obj_name=b"x").write(np.ones(3))
            x.attrs["n" * 300]
    """,
    )
    rows = box.query("SELECT a.name, action, bytes, d.name FROM attribute a JOIN dataset d USING (token)")
    assert rows == [("n" * 300, 1, 24, "/x"), ("n" * 300, 0, 24, "/x")]
