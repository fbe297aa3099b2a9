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


ANY_GAIN = ("--set=action.min-seconds=0", "--set=action.min-share=0")


def test_a_handle_is_kept_at_the_line_that_looks_it_up_again(box):
    box.run('h5py.File("in.h5", "w")["x"] = rng.random(10)')
    (box / "walk.py").write_text(
        'import h5py\nf = h5py.File("in.h5")\nf["x"].shape\nfor _ in range(5000):\n    f["x"].dtype\n'
    )
    box.run(["dayu-run", "--dir", box.trace, "python", "walk.py"])
    (action,) = box.report(*ANY_GAIN)["actions"]
    assert (action["kind"], [site["line"] for site in action["sites"]]) == ("keep-open", [5])


def test_a_file_that_is_opened_again_gets_one_cache_for_all_its_datasets(box):
    box.run(
        """
        with h5py.File("in.h5", "w") as f:
            f.create_dataset("large", data=rng.random((32, 1 << 16)), chunks=(32, 1 << 10))
            f.create_dataset("packed", data=rng.random((32, 1 << 14)), chunks=(32, 1024), compression="gzip")
        """
    )
    box.launched(
        "walk",
        """
        for row in range(16):
            with h5py.File("in.h5", rdcc_nbytes=1 << 20) as f:
                f["packed"][row]
                f["large"].shape, f["large"].dtype, f["large"][row]
        """,
    )
    (action,) = box.report(*ANY_GAIN, "--only=chunk-amplification")["actions"]
    assert action["title"] == "Keep in.h5 open" and f"rdcc_nbytes={16 << 20}" in action["code"]


def test_rows_and_their_index_are_one_edit(box):
    box.run(
        """
        with h5py.File("in.h5", "w") as f:
            f["starts"], f["data"] = 4 * np.arange(5001), rng.random(20_000)
        """
    )
    box.launched(
        "walk",
        """
        f = h5py.File("in.h5")
        starts, data = f["starts"], f["data"]
        for row in range(5000): data[slice(*starts[:][row : row + 2])]
        """,
    )
    report = box.report(*ANY_GAIN)
    (action,) = report["actions"]
    assert action["title"] == "Read /data and /starts in in.h5 in one call"
    assert action["seconds"] == pytest.approx(
        sum(finding["seconds"] for finding in report["findings"]), rel=0.01
    )


def test_a_star_stands_only_for_numbers_that_differ(box):
    box.launched(
        "model",
        """
        for day in 1, 2:
            for hour in range(8, 13):
                with h5py.File(f"day{day}_{hour}.h5", "w") as f: f["a"], f["b2"] = rng.random((2, 200_000))
        """,
    )
    box.launched(
        "plot",
        """
        for hour in range(8, 13):
            h5py.File(f"day1_{hour}.h5")["a"][:], h5py.File(f"day1_{hour}.h5")["b2"][:]
            h5py.File(f"day2_{hour}.h5")["a"][:]
        """,
    )
    assert [action["title"] for action in box.report(*BY_SIZE)["actions"]] == [
        "Stop writing /b2 in day2_*.h5 (5 files)"
    ]
    # Beside a write that stalled, the reads would be too slight to be listed.
    text = " ".join(box.analyze("report", *box.trace.glob("plot*"), "--all").stdout.split())
    assert "reading day1_*.h5:/b2 (5 files)" in text and "reading day*_*.h5:/a (10 files)" in text
