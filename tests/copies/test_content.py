"""The fingerprints that DAYU_CONTENT=1 records."""

from collections import defaultdict

PRIME = 2**63 - 10369365
CONSTANT, TWO_VALUES, MANY = 1, 2, 3


def writes(box):
    return box.query("""
        SELECT dataset, content_kind, content_sum, content_weighted FROM operation
        WHERE action = 1 AND calls > 0 ORDER BY dataset""")


def prints(box):
    """The total fingerprint of the writes to each dataset, in the order of their creation."""
    totals = defaultdict(lambda: (0, 0))
    for dataset, kind, plain, weighted in writes(box):
        assert kind
        totals[dataset] = ((totals[dataset][0] + plain) % 2**64, (totals[dataset][1] + weighted) % PRIME)
    return list(totals.values())


def test_every_split_gives_one_fingerprint(box):
    script = """
        x = rng.random((40, 30, 50))
        f = h5py.File("a.h5", "w")
        whole, rows, columns, strided, points, ghosts, other = (
            f.create_dataset(f"d{i}", x.shape, x.dtype) for i in range(7))
        whole[...] = x
        for i in range(40):
            rows[i] = x[i]
        for i in range(0, 50, 7):
            columns[:, :, i:i + 7] = x[:, :, i:i + 7]
        for i in range(3):
            strided[:, i::3, ::2], strided[:, i::3, 1::2] = x[:, i::3, ::2], x[:, i::3, 1::2]
        mask = x < 0.01
        points[mask], points[~mask] = x[mask], x[~mask]
        ghosts.write_direct(np.pad(x, 2), np.s_[2:-2, 2:-2, 2:-2])
        other[...] = x[::-1]
    """
    box.traced("write", script, DAYU_CONTENT=1)
    *same, reversed_rows = prints(box)
    assert len(same) == 6 and len(set(same)) == 1
    assert reversed_rows[0] == same[0][0] and reversed_rows[1] != same[0][1]


def test_padding_and_pointers_are_not_content(box):
    script = """
        f = h5py.File("a.h5", "w")
        padded = np.dtype([("a", "i1"), ("b", "f8")], align=True)
        for junk, dtype in enumerate([padded, padded, np.dtype([("a", "i1"), ("b", "f8")])]):
            x = np.frombuffer(bytearray([junk] * 20000 * dtype.itemsize), dtype)
            x["a"], x["b"] = 3, np.arange(20000)
            f.create_dataset(f"c{junk}", x.shape, padded).write_direct(x)
        for name, last in ("s0", "z"), ("s1", "z"), ("s2", "y"):
            f[name] = np.array(["a" * i for i in range(50)] + [last], h5py.string_dtype())
    """
    box.traced("write", script, DAYU_CONTENT=1)
    c0, c1, c2, s0, s1, s2 = prints(box)
    assert c0 == c1 == c2 and s0 == s1 != s2


def test_conversions_get_no_fingerprint_and_variety_is_told(box):
    script = """
        f = h5py.File("a.h5", "w")
        f.create_dataset("narrowed", (100,), "f4").write_direct(rng.random(100))
        f["constant"] = np.ones(5000)
        f["mask"] = rng.random(5000) < 0.5
        f["varied"] = rng.random(5000)
    """
    box.traced("write", script, DAYU_CONTENT=1)
    assert [kind & 3 for _, kind, _, _ in writes(box)] == [0, CONSTANT, TWO_VALUES, MANY]
