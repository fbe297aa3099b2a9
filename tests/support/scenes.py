"""Workflows that the tests of several rules share. In the layouts, each case has a file of its own."""

WRITE_LAYOUTS = """
    def table(name, shape, **options):
        with h5py.File(name + ".h5", "w") as f:
            f.create_dataset("x", data=rng.integers(0, 9, shape).astype("f8"), **options)

    for name in "corner", "halves", "again", "once", "points", "rows", "reopened", "column":
        table(name, (1024, 1024))
    table("thin", (100, 100))
    table("tall_chunks", (1024, 1024), chunks=(1024, 512), compression=1)
    table("row_chunks", (1024, 1024), chunks=(1, 1024), compression=1)
    table("whole_chunks", (1024, 1024), chunks=(1024, 512), compression=1)
    table("crumbs", 20_000, chunks=(4,))
    table("few_crumbs", 200, chunks=(4,))
    table("slabs", 1_000_000, chunks=(1024,))

    with h5py.File("grown.h5", "w") as f:
        f.create_dataset("x", (0, 3), "f4", maxshape=(None, 3), chunks=(1, 3)).resize((20_000, 3))
        f["x"][...] = np.ones((20_000, 3))
    with h5py.File("rewritten.h5", "w") as f:
        x = f.create_dataset("x", (2048, 1024), "f8", chunks=(2048, 1024), compression="lzf")
        for row in range(3):
            x[row] = 1
    with h5py.File("sparse.h5", "w") as f:
        f.create_dataset("x", (4096, 1024), "f8", chunks=(64, 1024))[:64] = 1
    with h5py.File("updated.h5", "w") as f:
        f["x"] = rng.random(200_000)
        for _ in range(6):
            f["x"][...] += 1
    for name, libver in ("rooted", "earliest"), ("rootless", "latest"):
        with h5py.File(name + ".h5", "w", libver=libver) as f:
            for number in range(40):
                f.create_dataset(f"d{number}", data=rng.random(200), chunks=(200,))
    with h5py.File("own.h5", "w") as f:
        f["x"] = rng.random(100_000)
        for _ in range(4):
            f["x"][...]
    h5py.File("names.h5", "w")["x"] = [f"cell{number}" for number in range(20_000)]
    for name, count, length in ("scattered", 600, 8), ("several", 60, 8), ("sizeable", 250, 2000):
        with h5py.File(name + ".h5", "w") as f:
            for number in range(count):
                f[f"d{number}"] = rng.random(length)
    for name, count, length in ("ragged", 600, 4000), ("labels", 600, 8), ("movies", 8, 400_000):
        with h5py.File(name + ".h5", "w") as f:
            x = f.create_dataset("x", (count,), h5py.vlen_dtype("u1"))
            for number in range(count):
                x[number] = np.ones(length + number, "u1")
"""
READ_LAYOUTS = """
    def x(name):
        return h5py.File(name + ".h5")["x"]

    x("corner")[:100, :200], x("thin")[0], x("sparse")[:64], x("column")[:, 7]
    x("halves")[:400], x("halves")[400:800], x("once")[...], x("whole_chunks")[...]
    again, points, rows = x("again"), x("points"), x("rows")
    for _ in range(6):
        again[...]
    for number in range(3000):
        points[number % 1000, number // 1000]
    for row in range(1024):
        rows[row]
    for name in "tall_chunks", "row_chunks":
        chunked = h5py.File(name + ".h5", rdcc_nbytes=2**20)["x"]
        for row in range(6):
            chunked[row]
    for row in range(40):
        with h5py.File("reopened.h5") as f:
            f["x"][row]
"""


def finding_on(report, rule, file):
    (finding,) = (f for f in report.findings(rule) if f["objects"][0]["file"].endswith(f"/{file}.h5"))
    return finding


# Arguments: "<a" reads a.h5, "<a:2" the third quarter of it, ">a" creates it, "+a" adds a dataset
# to it, "-a" removes it, "~a" renames it to b.h5, and a number is seconds of work.
STEP = """
    import time
    for word in sys.argv[1:]:
        name, _, quarter = word[1:].partition(":")
        if word[0] == "<":
            start = int(quarter or 0) * 50_000
            h5py.File(name + ".h5")["x"][start : start + 50_000 if quarter else None]
        elif word[0] == ">":
            h5py.File(name + ".h5", "w")["x"] = rng.random(200_000)
        elif word[0] == "+":
            h5py.File(name + ".h5", "a")[f"y{os.getpid()}"] = 1
        elif word[0] == "-":
            os.remove(name + ".h5")
        elif word[0] == "~":
            os.rename(name + ".h5", "b.h5")
        else:
            time.sleep(float(word))
"""
MEGABYTES = 200_000 * 8
ANY_SAVING = ("--set", "independent-tasks.min-seconds=0")


def play(box, script, launched=True):
    """Each line is a stage's name and its steps."""
    for line in script.strip().splitlines():
        name, *steps = line.split()
        (box.launched if launched else box.traced)(name, STEP, *steps)
