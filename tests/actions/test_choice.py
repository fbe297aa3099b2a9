"""Which findings become actions, and how the text report gives them."""

import pytest
from sandbox import Sandbox

BY_SIZE = ("--set", "action.min-seconds=1000")
HOURS = """
    import dayu
    with dayu.task("model"):
        for hour in range(8):
            with h5py.File(f"out{hour}.h5", "w") as f:
                for name in "abcd": f[name] = rng.random(40_000)
    with dayu.task("plot"):
        for hour in range(8): h5py.File(f"out{hour}.h5")["a"][:]
"""


@pytest.fixture(scope="module")
def hours(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("hours"))
    box.launched("driver", HOURS)
    return box


def test_one_edit_is_one_action(hours):
    report = hours.report(*BY_SIZE)
    (action,) = report["actions"]
    assert (action["kind"], len(action["objects"]), action["bytes"]) == ("stop-writing", 24, 24 * 320_000)
    assert {finding["action"] for finding in report.findings("unused-output")} == {action["id"]}
    hours.analyze("report", hours.trace, *BY_SIZE, "--fail-on", "action", status=1)


def test_the_text_gives_the_cure_in_its_first_lines(hours):
    lines = [line for line in hours.analyze("report", hours.trace, *BY_SIZE).stdout.splitlines() if line]
    assert lines[0].startswith("I/O takes") and len(lines) <= 24
    start = " ".join(lines[:6])
    assert "Stop writing /b, /c and /d in out*.h5 (8 files)" in start and "rng.random(40_000)" in start
    assert "unused-output" not in "".join(lines)
    assert "unused-output" in hours.analyze("report", hours.trace, "--all").stdout


def test_what_cannot_pay_is_no_action(hours):
    flags = [*BY_SIZE, "--set", "action.min-bytes=8MiB"]
    assert hours.report(*flags).findings("unused-output", action=None, severity="warning")
    assert "No " in hours.analyze("report", hours.trace, *flags, "--fail-on", "action").stdout.splitlines()[0]


def test_a_step_that_can_go_is_not_tuned(box):
    box.launched(
        "driver",
        """
        import dayu
        with dayu.task("make"):
            for part in range(2): h5py.File(f"part{part}.h5", "w")["x"] = rng.random((3000, 100))
        with dayu.task("gather"), h5py.File("all.h5", "w") as f:
            x = f.create_dataset("x", (6000, 100), "f8")
            for part in range(2):
                for row, values in enumerate(h5py.File(f"part{part}.h5")["x"]): x[3000 * part + row] = values
        with dayu.task("use"):
            h5py.File("all.h5")["x"][:]
        """,
    )
    report = box.report()
    assert [action["kind"] for action in report["actions"]] == ["remove-step"]
    assert {finding["action"] for finding in report.findings("small-io")} == {"remove-step"}


def test_a_name_stays_text_in_a_snippet(box):
    name = 'a"b\\c{size}'
    box.run(f'h5py.File("in.h5", "w")[{name!r}] = np.arange(20_000.0)')
    box.launched("walk", f'list(h5py.File("in.h5")[{name!r}])')
    code = box.report()["actions"][0]["code"]
    box.run(f'f = h5py.File("in.h5")\n{code}\nassert len(values) == 20_000')
