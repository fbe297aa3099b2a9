"""Plain reads and writes of HDF5 files."""

import h5py
import pytest

BYTES = 256 * 256 * 8
PAIR = """
    with h5py.File("pair.h5", "w", userblock_size=512) as f:
        for name in ("wanted", "ignored"):
            f.create_dataset(name, data=rng.random((256, 256)), **eval(sys.argv[1]))
"""
PREAD = """
    file = os.open("pair.h5", os.O_RDONLY)
    for offset, size in eval(sys.argv[1]):
        os.pread(file, size, offset)
"""
LAYOUTS = ["{}", "dict(chunks=(64, 128))", "dict(chunks=(100, 100), compression='gzip')"]


def listed_blocks(box):
    with h5py.File(box / "pair.h5") as file:
        wanted = file["wanted"]
        if not wanted.chunks:
            return [(wanted.id.get_offset(), wanted.nbytes)]
        chunks = map(wanted.id.get_chunk_info, range(wanted.id.get_num_chunks()))
        return [(chunk.byte_offset, chunk.size) for chunk in chunks]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_reads_are_charged_with_the_file_and_without(box, layout):
    box.launched("produce", PAIR, layout)
    box.launched("direct", PREAD, listed_blocks(box))
    assert box.report().total("bytes_read", "direct", "pair.h5:/wanted") == BYTES
    for _ in ("present", "gone"):
        report = box.report()
        assert report.edges == {("produce", "direct")}
        assert report.subjects("unused-output", severity="warning") == {"pair.h5:/ignored"}
        assert {row["dataset"] for row in box.requests() if row["task"].startswith("direct")} == {"/wanted"}
        (box / "pair.h5").unlink(missing_ok=True)


def test_an_untraced_input(box):
    box.run(PAIR.replace(", userblock_size=512", ""), LAYOUTS[1])
    box.launched("direct", PREAD, listed_blocks(box)[:2])
    (access,) = box.report()["accesses"]
    assert (access["dataset"], access["reads"], access["bytes_read"]) == ("/wanted", 2, BYTES // 4)


@pytest.mark.parametrize("chunks", [None, (4, 30, 7)])
def test_any_range_of_bytes_leads_to_its_elements(box, chunks):
    """Each writer fills one row, and a read must depend on just those whose rows it touches."""
    write = f"""
        with h5py.File("pair.h5", "a") as f:
            x = f.require_dataset("wanted", (4, 30, 7), "i4", chunks={chunks})
            x[eval(sys.argv[1])] = 1
    """
    rows = {"before": (0, 27), "first": (0, 28), "middle": (1, 15), "last": (2, 1), "after": (2, 2)}
    for name, row in rows.items():
        box.traced(name, write, row)
    ((offset, _),) = listed_blocks(box)
    start, stop = (28 * 7 + 6) * 4, (61 * 7 + 1) * 4
    box.launched("direct", PREAD, [(offset + start, stop - start)])
    assert {writer for writer, _ in box.report().edges} == {"first", "middle", "last"}


@pytest.mark.parametrize("layout", LAYOUTS[:2])
def test_blocks_allocated_early_and_filled_by_pwrite(box, layout):
    allocate = f"""
        early = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        early.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
        with h5py.File("pair.h5", "w") as f:
            f.create_dataset("wanted", (256, 256), "f8", dcpl=early, fill_time="never", **{layout})
            f["other"] = np.arange(9)
    """
    box.launched("allocate", allocate)
    fill = PREAD.replace("O_RDONLY", "O_WRONLY").replace("pread(file, size", "pwrite(file, bytes(size)")
    box.launched("fill", fill, listed_blocks(box))
    box.launched("use", "h5py.File('pair.h5')['wanted'][...]")
    box.launched("unrelated", "h5py.File('pair.h5')['other'][...]")
    for _ in ("present", "gone"):
        report = box.report()
        assert report.edges == {("fill", "use"), ("allocate", "unrelated")}
        assert report.total("bytes_written", "fill", "pair.h5:/wanted") == BYTES
        (box / "pair.h5").unlink(missing_ok=True)


def test_a_read_that_cannot_be_placed_leaves_nothing_looking_unused(box):
    produce = """
        with h5py.File("pair.h5", "w") as f:
            f["used"] = np.arange(9)
            f["text"] = np.array(["word" * 100] * 1000, h5py.string_dtype())
    """
    box.launched("produce", produce)
    box.launched("use", "h5py.File('pair.h5')['used'][...]")
    box.launched("direct", PREAD, [(200_000, 400)])
    report = box.report()
    assert ("produce", "direct") in report.edges and not report.findings("unused-output")


def test_sniffing_is_no_use(box):
    box.launched("produce", PAIR.replace(", userblock_size=512", ""), "{}")
    box.launched("use", "import netCDF4; netCDF4.Dataset('pair.h5')['wanted'][:]")
    report = box.report()
    assert report.total("bytes_read", "use", "pair.h5:/wanted") == BYTES
    assert report.subjects("unused-output", severity="warning") == {"pair.h5:/ignored"}


def test_a_python_file_object_under_h5py_counts_once(box):
    write = """
        with open("pair.h5", "w+b") as raw, h5py.File(raw, "w") as f:
            f["wanted"], f["ignored"] = rng.random((2, 256, 256))
    """
    box.launched("produce", write)
    box.launched("use", "h5py.File(open('pair.h5', 'rb'))['wanted'][...]")
    report = box.report()
    assert report.total("bytes_read", "use", "pair.h5:/wanted") == BYTES
    assert report.subjects("unused-output") == {"pair.h5:/ignored"}


@pytest.mark.parametrize("command", ["cp pair.h5 new.h5", "cat pair.h5 | cat > new.h5"])
def test_a_copier_uses_and_makes_every_dataset(box, command):
    box.launched("produce", PAIR, LAYOUTS[1])
    box.launched("copy", ["sh", "-c", command])
    box.launched("use", "h5py.File('new.h5')['wanted'][...]")
    report = box.report()
    assert report.edges == {("produce", "copy"), ("copy", "use")}
    for name in ("/wanted", "/ignored"):
        assert report.total("bytes_read", "copy", f"pair.h5:{name}") == BYTES
        assert report.total("bytes_written", "copy", f"new.h5:{name}") == BYTES
    assert "new.h5:/ignored" in report.subjects("unused-output", severity="warning")


def test_a_copy_that_nobody_opens_is_still_a_copy(box):
    box.launched("produce", PAIR, "{}")
    box.launched("copy", ["cp", "pair.h5", "new.h5"])
    assert box.report().subjects("redundant-copy") == {"new.h5:/wanted", "new.h5:/ignored"}


def test_an_hdf5_that_is_not_traced_still_gives_the_graph(box):
    def without_connector(task, code, *arguments):
        box.launched(task, ["env", "-u", "HDF5_VOL_CONNECTOR", *box.command(code, *arguments)])

    without_connector("old_writer", PAIR, "{}")
    without_connector("old_reader", "h5py.File('pair.h5')['ignored'][...]")
    assert box.report().edges == {("old_writer", "old_reader")}
    box.launched("new_reader", "h5py.File('pair.h5')['wanted'][...]")
    report = box.report()
    assert report.edges == {("old_writer", "old_reader"), ("old_writer", "new_reader")}
    assert not report.findings("unused-output")


def test_a_chain_of_nco_commands(box):
    """NCO writes under a temporary name, and then runs mv."""
    model = """
        import netCDF4
        with netCDF4.Dataset(sys.argv[1], "w") as f:
            f.createDimension("time", None), f.createDimension("x", 8192)
            f.createVariable("time", "f8", ("time",))[:] = np.arange(8) + 8 * int(sys.argv[1][1])
            for name in ("temp", "salt"):
                f.createVariable(name, "f8", ("time", "x"))[:] = rng.random((8, 8192))
    """
    for name in ("m0.nc", "m1.nc"):
        box.launched("model", model, name)
    box.launched("join", ["ncrcat", "m0.nc", "m1.nc", "all.nc"])
    box.launched("pick", ["ncks", "-v", "temp", "all.nc", "temp.nc"])
    box.launched("scale", ["ncap2", "-O", "-s", "temp=temp*2", "temp.nc", "temp.nc"])
    box.launched("mean", ["ncra", "temp.nc", "mean.nc"])

    report = box.report()
    assert report.edges == {("model", "join"), ("join", "pick"), ("pick", "scale"), ("scale", "mean")}
    assert not any("tmp" in access["file"].rpartition("/")[2] for access in report["accesses"])
    assert "all.nc:/salt" in report.subjects("unused-output", severity="warning")
    assert not any("temp" in name for name in report.subjects("unused-output", severity="warning"))
    assert {"all.nc:/temp", "all.nc:/salt"} <= report.subjects("redundant-aggregation", confidence="certain")


@pytest.mark.parametrize(
    "use",
    [
        "shutil.copy('pair.h5', 'staged.h5'); shutil.copy('staged.h5', 'final.h5')",
        "shutil.copy('pair.h5', 'staged.h5'); open('staged.h5', 'rb').read()",
        "f = open('staged.h5', 'w+b'); f.write(open('pair.h5', 'rb').read()); f.seek(0); f.read(); f.close()",
    ],
    ids=["copied on", "read", "read back"],
)
def test_a_copy_that_its_maker_reads_is_not_lost_unread(box, use):
    box.launched("produce", PAIR, LAYOUTS[0])
    box.launched("stage", f"import shutil; {use}")
    box.launched("clean", ["mv", "staged.h5", "elsewhere.h5"])
    box.launched("clean", ["rm", "elsewhere.h5"])
    report = box.report()
    assert not report.findings("unused-output", confidence="certain")
    if "shutil" in use:
        assert report.total("bytes_read", "stage", "elsewhere.h5:/wanted") == BYTES
