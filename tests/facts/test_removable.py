"""When a task that copies is said to be able to go."""

import pytest

PRODUCE = """
    for i in range(2):
        with h5py.File(f"part{i}.h5", "w") as f:
            f["x"], f["small"] = rng.random(10000), rng.random(10).astype("f2")
"""
GATHER = """
    with h5py.File("all.h5", "w") as out:
        for name in "x", "small":
            out[name] = np.concatenate([h5py.File(f"part{i}.h5")[name][...] for i in range(2)])
        %s
"""
USE = """
    with h5py.File("all.h5") as f:
        [f[name][...] for name in f], dict(f.attrs)
"""


def finding(box, *flags):
    (only,) = box.report(*flags).findings("redundant-aggregation")
    assert ("can go" in only["message"]) == only["removable"]
    return only


def test_a_task_that_only_copies_can_go_unless_the_copy_is_a_result(box):
    box.traced("produce", PRODUCE)
    box.traced("gather", GATHER % "")
    assert "may be a result" in finding(box)["needed_because"]
    box.traced("use", USE)
    assert finding(box)["removable"] and "/small" in str(finding(box)["evidence"])
    assert "--keep" in finding(box, "--keep", "all.h5")["needed_because"]


@pytest.mark.parametrize(
    ("also", "reason"),
    [
        ("out['small'][3] += 1", "/small"),
        ("out.attrs['mean'] = 0.5", "attributes"),
        ("h5py.File('stats.h5', 'w')['mean'] = 0.5", "stats.h5"),
        ("open('mean.csv', 'w').write('0.5')", "mean.csv"),
        ("h5py.File('part0.h5', 'r+').attrs['seen'] = 1", "attributes to part0.h5"),
        ("os.remove('part1.h5')", "part1.h5"),
        ("h5py.File('part0.h5', 'r+')['x'][5] = 0", "part0.h5"),
    ],
)
def test_anything_more_keeps_it(box, also, reason):
    box.traced("produce", PRODUCE)
    box.launched("gather", GATHER % also, flags=["--content"])
    box.traced("use", USE)
    assert reason in finding(box)["needed_because"]


def test_attributes_taken_from_a_source_do_not_keep_it(box):
    box.traced("produce", PRODUCE + " " * 12 + 'f.attrs.update(units="K", scale=2.0, history="made")')
    box.traced(
        "gather", GATHER % 'out.attrs.update(units="K", scale=2.0, history="gathered")', DAYU_CONTENT="1"
    )
    box.traced("use", USE)
    assert finding(box)["removable"]
    (box / "part1.h5").unlink()
    assert "part1.h5 has changed or gone" in finding(box)["needed_because"]


def test_an_edit_through_a_temporary_file_is_no_copy(box):
    box.traced("produce", PRODUCE)
    box.launched(
        "edit",
        """
        with h5py.File("part0.h5") as old, h5py.File("new.tmp", "w") as new:
            new["x"] = old["x"][...] + 1
        os.replace("new.tmp", "part0.h5")
        """,
    )
    assert not box.report().findings("redundant-copy")


def test_a_copy_that_is_written_to_protects_its_sources(box):
    box.traced("produce", PRODUCE)
    box.traced("gather", GATHER % "", DAYU_CONTENT="1")
    box.traced("patch", 'h5py.File("all.h5", "r+")["x"][:5] += 1')
    assert "patch writes into" in finding(box)["needed_because"]
    assert "isolation" in finding(box)["buys"]


@pytest.mark.parametrize(
    ("also", "later", "reason"),
    [
        ("out['mean'] = 0.5", "h5py.File('all.h5')['x'][...]", "also makes all.h5:/mean"),
        (
            "out.create_dataset('n', 7, 'i1')",
            "f = h5py.File('all.h5'); f['x'][...], len(f['n'])",
            "all.h5:/n",
        ),
        (
            "h5py.File('n.h5', 'w')['n'] = 1",
            "h5py.File('all.h5')['x'][...]; os.remove('n.h5')",
            "use expects",
        ),
        ("print(h5py.File('old.h5')['y'][...].sum())", "h5py.File('all.h5')['x'][...]", "also reads old.h5"),
    ],
)
def test_work_of_its_own_keeps_it_though_nobody_reads_that(box, also, later, reason):
    box.traced("produce", PRODUCE + "    h5py.File('old.h5', 'w')['y'] = rng.random(9000)")
    box.traced("gather", GATHER % also)
    box.launched("use", later)
    assert reason in finding(box)["needed_because"]


@pytest.mark.parametrize(
    "also",
    ["mv old.txt new.txt", "python -c \"import h5py; h5py.File('l.h5', 'w')['x'] = h5py.SoftLink('/y')\""],
)
def test_a_task_that_is_named_does_not_go_while_its_helpers_are_needed(box, also):
    box.launched("produce", PRODUCE + "    open('old.txt', 'w').write('1')")
    box.launched("gather", ["sh", "-c", f'"$@"; {also}', "sh", *box.command(GATHER % "")])
    box.traced("use", USE)
    assert not finding(box)["message"].startswith("gather") or not finding(box)["removable"]


def test_no_change_is_advised_that_would_lose_the_only_full_copy(box):
    grow = "h5py.File(f'part{i}.h5', 'w').create_dataset('x', data=rng.random(10**6), maxshape=(None,))"
    box.traced("produce", f"for i in range(2): {grow}")
    box.traced("gather", GATHER.replace(', "small"', ",") % "", DAYU_CONTENT="1")
    box.traced("prune", "h5py.File('part0.h5', 'r+')['x'].resize((10,))")
    box.traced("use", USE)
    assert finding(box)["advice"].startswith("Keep the copy") and not finding(box)["sources_suffice"]
    assert box.report()["actions"] == []


@pytest.mark.parametrize("store", ["part0", "all"])
def test_an_edit_to_the_metadata_of_a_store_keeps_it(box, store):
    box.launched(
        "pipeline",
        """
        import zarr
        def produce():
            for i in range(2):
                zarr.create_array(f"part{i}", data=rng.random(10_000))
        def gather():
            zarr.create_array("all", data=np.concatenate([zarr.open(f"part{i}")[:] for i in range(2)]))
        def edit():
            zarr.open(sys.argv[1]).attrs["scale_factor"] = 2
        def use():
            zarr.open("all", mode="r")[:]
        produce()
        gather()
        edit()
        use()
        """,
        store,
    )
    assert f"changes {store} afterwards" in finding(box)["needed_because"]


@pytest.mark.parametrize(
    ("version", "also", "store"),
    [
        (3, "pass", None),
        (3, "out['x'].attrs['scale'] = 2", "all"),
        (2, "out.attrs['mean'] = 0.5", "all"),
        (3, "zarr.open_group('other').attrs['seen'] = 1", "other"),
    ],
)
def test_attributes_in_a_store_keep_it(box, version, also, store):
    box.launched(
        "flow",
        f"""
        import zarr
        def save(path, values):
            group = zarr.open_group(path, mode="w", zarr_format={version})
            group.create_array("x", data=values, attributes={{"scale": 1}})
            return group
        def produce():
            for name in "part0", "part1", "other":
                save(name, rng.random(10_000))
        def gather():
            out = save("all", np.concatenate([zarr.open(f"part{{i}}", mode="r")["x"][:] for i in range(2)]))
            {also}
        def use():
            zarr.open("all", mode="r")["x"][:]
        produce()
        gather()
        use()
        """,
    )
    found = finding(box)
    assert found["removable"] if not store else f"attributes to {store}" in found["needed_because"]
    assert ("copy's attributes" in found["advice"]) == (store == "all")


def test_the_report_says_what_could_still_be_needed(box):
    box.launched("produce", PRODUCE)
    box.launched("gather", GATHER % "")
    box.launched("use", USE)
    assert "What it prints" in box.analyze("report", box.trace).stdout
    page = box.analyze("report", box.trace, "--format", "html").stdout
    assert page.count("What it prints") == 2  # for the action, and for its finding
    assert "The chosen rules" in box.analyze("report", box.trace, "--only", "small-io").stdout
