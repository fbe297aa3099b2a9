"""redundant-aggregation and redundant-copy: what is a copy, and on what evidence."""

import os

import pytest

CERTAIN, LIKELY, POSSIBLE = "warning certain", "warning likely", "note possible"

PARTS = """
    for i in range(4):
        with h5py.File(f"part{i}.h5", "w") as f:
            f["x"], f["y"] = rng.random((2, 96, 128))
            f["short"] = rng.random((40 + 7 * i, 128))
            f["nans"] = np.where(rng.random((96, 128)) < 0.5, np.nan, rng.random((96, 128))).astype("f4")
            f["border"] = np.pad(rng.integers(0, 9, (60, 100)), 20)
            f["ones"] = np.ones((96, 128), "u8")
            f["mask"] = rng.random((200, 200)) < 0.5
            f["tiny"] = rng.integers(0, 99, 10, "i2")
            f["words"] = np.array([str(n) * 50 for n in rng.integers(0, 999, 300)], h5py.string_dtype())
            ragged = f.create_dataset("ragged", (30,), h5py.vlen_dtype("i2"))
            for row in range(30):
                ragged[row] = rng.integers(0, 99, 500 + row, "i2")
            table = np.zeros(3000, np.dtype([("a", "i1"), ("b", "f8")], align=True))
            table["b"] = rng.random(3000)
            f["table"] = table
"""
READ = """
    files = [h5py.File(f"part{i}.h5") for i in range(4)]
    p = {name: [f[name][...] for f in files] for name in files[0]}
    x = p["x"]
    joined = np.concatenate(x)
    out = h5py.File("all.h5", "w")
"""
AGGREGATES = {
    "rows": "joined",
    "columns": "np.concatenate(p['y'], axis=1)",
    "stacked": "np.stack(x)",
    "tiled": "np.block([[x[0], x[2]], [x[1], x[3]]])",
    "reordered": "np.concatenate([x[2], x[0], x[3], x[1]])",
    "mixed": "np.concatenate([x[1], p['short'][2], p['y'][0]])",
    "unequal": "np.concatenate(p['short'][::-1])",
    "border": "np.concatenate([p['border'][i] for i in (1, 0, 3, 2)])",
    **{name: f"np.concatenate(p['{name}'])" for name in ("nans", "table")},
}
WORK = {
    "scaled": "joined * 2",
    "negated": "-joined",
    "sorted": "np.sort(joined, axis=0)",
    "shuffled": "rng.permutation(joined)",
    "transposed": "joined.T",
    "reshaped": "joined.reshape(-1, 64)",
    "subsampled": "joined[::2]",
    "one_value": "np.where(np.arange(joined.size).reshape(joined.shape) == 30_001, 0, joined)",
    "narrowed": "joined.astype('f4')",
    "constant": "np.concatenate(p['ones'])",
    "tiny": "np.concatenate(p['tiny'])",
}
GATHER = (
    READ
    + "".join(f"\n    out['{name}'] = {value}" for name, value in (AGGREGATES | WORK).items())
    + """
    out["inner"] = np.stack(p["y"], axis=-1)
    out["mask"] = np.concatenate(p["mask"])
    for name in "words", "ragged":
        out.create_dataset(name, data=np.concatenate(p[name]), dtype=files[0][name].dtype)
    streamed = out.create_dataset("streamed", (0, 128), "f8", maxshape=(None, 128), compression="gzip")
    for row in joined:
        streamed.resize(len(streamed) + 1, 0)
        streamed[-1] = row
    out["single"] = x[3]
    out.close()
"""
)


def aggregates(report):
    return {name.split("/")[-1]: v for name, v in report.verdicts("redundant-aggregation").items()}


def remove(box, pattern):
    for path in box.folder.glob(pattern):
        path.unlink()


def test_copies_are_found_in_the_files(box):
    box.traced("produce", PARTS)
    box.traced("gather", GATHER)
    report = box.report()
    expected = [*AGGREGATES, "inner", "mask", "words", "ragged", "streamed"]
    assert aggregates(report) == dict.fromkeys(expected, CERTAIN)
    assert report.verdicts("redundant-copy") == {"all.h5:/single": CERTAIN}
    buys = {f["objects"][0]["dataset"]: f["buys"] for f in report.findings("redundant-aggregation")}
    assert buys["/streamed"] == ["compression"] and buys["/rows"] == []


def test_copies_are_found_by_fingerprints(box):
    box.run(PARTS)
    box.traced("gather", GATHER, DAYU_CONTENT=1)
    remove(box, "*.h5")
    report = box.report()
    expected = dict.fromkeys([*AGGREGATES, "words", "ragged", "streamed"], CERTAIN)
    assert aggregates(report) == expected | {"inner": POSSIBLE, "mask": POSSIBLE}
    assert report.verdicts("redundant-copy") == {"all.h5:/single": CERTAIN}


def test_counts_alone_are_possible_and_a_readable_source_can_refute(box):
    box.run(PARTS)
    box.traced("gather", READ + "\n    out['x'], out['short'] = joined, np.concatenate(p['short']) + 1")
    os.utime(box / "part2.h5")
    (finding,) = box.report().findings("redundant-aggregation")
    assert (finding["confidence"], finding["objects"][0]["dataset"]) == ("possible", "/x")
    assert finding["advice"].startswith("Keep the copy") and "part2.h5" in str(finding["unseen"])


def test_lossy_paths_are_never_certain(box):
    box.run(PARTS)
    script = """
        parts = [h5py.File(f"part{i}.h5")["x"] for i in range(4)]
        with h5py.File("all.h5", "w") as out:
            narrow = np.concatenate([part.astype("f4")[...] for part in parts])
            out.create_dataset("narrow", narrow.shape, "f8").write_direct(narrow)
            out.create_dataset("rounded", data=np.concatenate([part[...] for part in parts]), scaleoffset=2)
    """
    box.traced("gather", script, DAYU_CONTENT=1)
    assert not aggregates(box.report())


def test_samples_beyond_the_budget_and_verify(box):
    box.run('for i in range(2): h5py.File(f"part{i}.h5", "w")["x"] = rng.random((700, 700))')
    script = """
        x = np.concatenate([h5py.File(f"part{i}.h5")["x"][...] for i in range(2)])
        with h5py.File("all.h5", "w") as out:
            out["same"] = x
            x[725, 600] = 0
            out["nearly"] = x
    """
    box.traced("gather", script)
    small = ("--set", "redundant.compare-bytes=1MiB")
    assert aggregates(box.report(*small)) == {"same": LIKELY, "nearly": LIKELY}
    assert aggregates(box.report(*small, "--verify")) == {"same": CERTAIN}


@pytest.mark.parametrize("content", [0, 1])
def test_many_sources_that_begin_alike_in_any_order(box, content):
    script = """
        with h5py.File("all.h5", "w") as f:
            for i in range(300):
                f[f"parts/{i}"] = np.concatenate([np.zeros(400), rng.random(1 + i % 3)])
    """
    box.traced("produce", script)
    script = """
        with h5py.File("all.h5", "r+") as f:
            starts = np.cumsum([0] + [401 + i % 3 for i in range(300)])
            out = f.create_dataset("x", (starts[-1],), "f8")
            for i in rng.permutation(300):
                out[starts[i]:starts[i + 1]] = f[f"parts/{i}"][...]
    """
    box.traced("gather", script, DAYU_CONTENT=content)
    if content:
        remove(box, "*.h5")
    (finding,) = box.report().findings("redundant-aggregation", confidence="certain")
    assert len(finding["sources"]) == 300


def test_tasks_that_each_copy_a_part_make_one_aggregate(box):
    box.run(PARTS + "\n    h5py.File('all.h5', 'w').create_dataset('x', (192, 128), 'f8')")
    script = """
        i = int(sys.argv[1])
        with h5py.File("all.h5", "r+") as out:
            out["x"][96 * i:96 * (i + 1)] = h5py.File(f"part{i}.h5")["x"][...]
    """
    for part in range(2):
        box.traced("insert", script, part)
    (finding,) = box.report().findings("redundant-aggregation", confidence="certain")
    assert len(finding["tasks"]) == 2


def test_overwritten_source_is_not_compared(box):
    box.traced("produce", 'h5py.File("a.h5", "w")["x"] = rng.random(20000)')
    box.traced("double", 'h5py.File("b.h5", "w")["x"] = 2 * h5py.File("a.h5")["x"][...]')
    box.traced("update", 'with h5py.File("a.h5", "r+") as f: f["x"][...] = 2 * f["x"][...]')
    assert box.report().verdicts("redundant-copy") == {"b.h5:/x": POSSIBLE}


NETCDF_PARTS = """
    import netCDF4
    for i in range(3):
        with netCDF4.Dataset(f"step{i}.nc", "w") as f:
            f.createDimension("time", None), f.createDimension("x", 5000)
            f.createVariable("time", "f8", ("time",))[:] = np.arange(4) + 4 * i
            f.createVariable("x", "f8", ("x",))[:] = np.arange(5000)
            f.createVariable("t", "f4", ("time", "x"))[:] = rng.random((4, 5000))
"""


def test_a_chain_of_real_tools(box):
    box.traced("produce", NETCDF_PARTS)
    box.launched("ncrcat", ["ncrcat", "step0.nc", "step1.nc", "step2.nc", "cat.nc"])
    box.launched("nccopy", ["nccopy", "-d1", "cat.nc", "packed.nc"])
    box.launched("h5repack", ["h5repack", "-f", "NONE", "packed.nc", "plain.h5"])
    box.launched("h5copy", ["h5copy", "-i", "plain.h5", "-o", "one.h5", "-s", "t", "-d", "u"])
    box.launched("cp", ["cp", "one.h5", "two.h5"])
    box.traced("h5dump", ["h5dump", "-H", "two.h5"])
    report = box.report()
    assert report.verdicts("redundant-aggregation") == {"cat.nc:/t": CERTAIN}
    copies = ["packed.nc:/t", "plain.h5:/t", "one.h5:/u", "two.h5:/u"]
    assert report.verdicts("redundant-copy") == dict.fromkeys(copies, CERTAIN)


def test_plain_files_and_zarr_stores(box):
    script = """
        import zarr
        for i in range(3):
            open(f"part{i}.bin", "wb").write(rng.bytes(50_000))
            store = zarr.open_group(f"rank{i}.zarr", mode="w")
            for name in "lon", "lat":
                store.create_array(name, data=rng.random((100, 100)), chunks=(50, 100))
    """
    box.launched("produce", script)
    script = """
        import zarr
        data = b"".join(open(f"part{i}.bin", "rb").read() for i in (2, 0, 1))
        open("all.bin", "wb").write(data), open("reversed.bin", "wb").write(data[::-1])
        merged = zarr.open_group("all.zarr", mode="w")
        for name, chunks in ("lon", (50, 100)), ("lat", (300, 10)):
            parts = [zarr.open_group(f"rank{i}.zarr", mode="r")[name][:] for i in range(3)]
            merged.create_array(name, data=np.concatenate(parts), chunks=chunks)
    """
    box.launched("merge", script)
    assert aggregates(box.report()) == {"all.bin": CERTAIN, "lon": CERTAIN, "lat": CERTAIN}


def test_counts_do_not_make_a_sum_a_copy_of_one_term(box):
    box.traced("make", 'for i in range(3): h5py.File(f"p{i}.h5", "w")["x"] = rng.random(20000)')
    box.traced(
        "add", 'h5py.File("sum.h5", "w")["x"] = sum(h5py.File(f"p{i}.h5")["x"][...] for i in range(3))'
    )
    (box / "sum.h5").unlink()
    assert not box.report().findings("redundant-copy")


@pytest.mark.parametrize("content", ["0", "1"])
def test_values_that_are_equal_in_only_some_files_of_a_family_are_no_copy(box, content):
    box.traced(
        "make",
        """
        for n in range(5):
            with h5py.File(f"in{n}.h5", "w") as f:
                f["kept"], f["clipped"] = rng.random((2, 10_000)) * (1 if n < 4 else 2)
        """,
    )
    box.traced(
        "clip",
        """
        for n in range(5):
            with h5py.File(f"in{n}.h5") as f, h5py.File(f"out{n}.h5", "w") as out:
                out["kept"], out["clipped"] = f["kept"][...], np.minimum(f["clipped"][...], 1)
        """,
        DAYU_CONTENT=content,
    )
    assert box.report().subjects("redundant-copy") == {f"out{n}.h5:/kept" for n in range(5)}


def test_tasks_that_each_copy_a_slab_make_one_copy(box):
    box.run('for part in range(2): h5py.File(f"part{part}.h5", "w")["x"] = rng.random((4, 10_000))')
    box.launched(
        "driver",
        """
        import dayu
        for name, rows in ("all", range(8)), ("some", [0, 1, 4, 5]):
            h5py.File(name + ".h5", "w").create_dataset("x", (len(rows), 10_000), "f8")
            for place, row in enumerate(rows):
                with dayu.task(name), h5py.File(name + ".h5", "a") as f:
                    f["x"][place] = h5py.File(f"part{row // 4}.h5")["x"][row % 4]
        """,
    )
    report = box.report()
    assert report.verdicts("redundant-aggregation") == {"all.h5:/x": "warning certain"}
    assert not report.findings("redundant-copy")
