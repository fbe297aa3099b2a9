"""A trace larger than --detail has its scattered calls summed up, and tells the same story."""

WRITE = """
    with h5py.File("a.h5", "w") as file:
        file["idle"] = np.arange(200_000.0)
        x = file.create_dataset("x", (8000, 16), "f8")
        for row in rng.permutation(8000)[:6000]:
            x[row] = row
    with open("a.bin", "wb", 0) as file:
        for place in rng.permutation(6000):
            os.pwrite(file.fileno(), bytes(64), 64 * place)
"""
READ = """
    x, plain = h5py.File("a.h5")["x"], os.open("a.bin", os.O_RDONLY)
    for row in rng.integers(0, 4000, 6000):
        x[row], os.pread(plain, 64, 64 * row)
"""


def story(report):
    keys = ("task", "file", "dataset", "reads", "writes", "bytes_read", "bytes_written")
    accesses = [[access[key] for key in keys] for access in report["accesses"]]
    return accesses, report["dependencies"], report.verdicts("unused-output"), report.subjects("small-io")


def test_summing_up_changes_no_total_dependency_or_verdict(box):
    box.launched("make", WRITE)
    box.launched("use", READ)
    whole, condensed = box.report(), box.report("--detail", "1KiB")
    assert story(condensed) == story(whole)
    assert whole.edges == {("make", "use")} and "a.h5:/idle" in whole.subjects("unused-output")
    (added,) = set(condensed["unseen"]) - set(whole["unseen"])
    assert "--detail" in added
