"""A run that is no longer where it was made keeps its proofs."""

import shutil

import h5py
import pytest
from sandbox import Sandbox

PIPELINE = """
    def make():
        for n in range(2):
            with h5py.File(f"parts/p{n}.h5", "w") as f:
                f["x"], f["idle"] = rng.random((2, 10_000))

    def gather():
        with h5py.File("all.h5", "w") as f:
            f["x"] = np.concatenate([h5py.File(f"parts/p{n}.h5")["x"][...] for n in range(2)])

    def summarize():
        with h5py.File("result.h5", "w") as f:
            f["x"] = np.sqrt(h5py.File("all.h5")["x"][...])

    make()
    gather()
    summarize()
"""


@pytest.fixture
def run(box):
    (box / "old/parts").mkdir(parents=True)
    old = Sandbox(box / "old")
    old.launched("pipeline", PIPELINE)
    return old


def is_proved(box, *flags):
    (finding,) = box.report(*flags).findings("redundant-aggregation")
    return finding["removable"] and finding["objects"][0]["file"] == str(box / "all.h5")


@pytest.mark.parametrize(
    "how", ["mv old new", "cp -a old new", "cp -r old new", "mkdir new; tar -C old -c . | tar -C new -x"]
)
def test_moved_or_copied_with_its_trace(box, run, how):
    box.run(["sh", "-ec", how])
    new = Sandbox(box / "new")
    assert is_proved(new)
    kept = new.report("--keep", new / "result.h5").verdicts("unused-output")
    assert kept == {f"p{n}.h5:/idle": "warning certain" for n in range(2)}
    new.analyze("virtualize", "trace", "all.h5", "--output", "light.h5")
    shutil.rmtree(run.folder, ignore_errors=True)
    with h5py.File(new / "light.h5") as light, h5py.File(new / "all.h5") as full:
        assert light["x"].is_virtual and (light["x"][...] == full["x"][...]).all()


def test_a_trace_that_moved_alone_still_means_the_old_files(box, run):
    run.trace = run.trace.rename(box / "saved")
    assert is_proved(run)


def test_a_file_that_changed_after_the_move_proves_nothing(box, run):
    new = Sandbox(run.folder.rename(box / "new"))
    with h5py.File(new / "parts/p0.h5", "r+") as f:
        f["idle"][0] = 1
    assert not new.report().findings("redundant-aggregation", confidence="certain")


def test_paths_can_be_mapped(box, run):
    trace = run.trace.rename(box / "saved")
    new = Sandbox(run.folder.rename(box / "a=b"))
    new.trace = trace
    assert not is_proved(new)
    assert is_proved(new, "--map-path", f"{run.folder}/={new.folder}/")
    assert is_proved(new, "--map-path", "../old=.")
    assert "no file below" in new.analyze("report", trace, "--map-path", "/elsewhere=.").stderr
    for mistake in "old", "=.", "old=absent":
        assert "OLD=NEW" in new.analyze("report", trace, "--map-path", mistake, status=2).stderr
