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
        ("os.remove('part1.h5')", "part1.h5"),
        ("h5py.File('part0.h5', 'r+')['x'][5] = 0", "part0.h5"),
    ],
)
def test_anything_more_keeps_it(box, also, reason):
    box.traced("produce", PRODUCE)
    box.launched("gather", GATHER % also, flags=["--content"])
    box.traced("use", USE)
    assert reason in finding(box)["needed_because"]
