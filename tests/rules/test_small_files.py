"""The small-files rule, and the particle tracker that shows it."""

import pytest
from sandbox import SOURCE

FEW = ("--set", "small-files.min-files=20")


@pytest.mark.parametrize(
    "write, chunks",
    [("h5py.File(f'p{i}.h5', 'w')['x'] = rng.random(16)", [250, 16]), ("np.save(f'p{i}', [i])", None)],
)
def test_many_files_of_one_stage(box, write, chunks):
    box.launched("write", f"for i in range(250): {write}")
    (finding,) = box.report().findings("small-files")
    assert (finding["files"], len(finding["objects"]), finding["proposed_files"]) == (250, 250, 1)
    assert finding.get("proposed_chunks") == chunks


def test_one_file_made_again_and_large_files_are_not_reported(box):
    code = """
        for i in range(30):
            np.save("same", [i])
            np.save(f"large{i}", np.zeros(20_000))
    """
    box.launched("write", code)
    assert not box.report(*FEW).findings("small-files")


@pytest.mark.parametrize("rows, chunks, warns_of_sharing", [(15, [15, 2], False), (1, [30, 2], True)])
def test_proposed_chunks_stay_within_one_writers_part(box, rows, chunks, warns_of_sharing):
    code = f"""
        import dayu, zarr
        x = zarr.create_array("x.zarr", shape=(30, 2), chunks=(1, 2), dtype="f8")
        for first in range(0, 30, {rows}):
            with dayu.task("part"):
                x[first : first + {rows}] = 1
    """
    box.launched("main", code)
    (finding,) = box.report(*FEW).findings("small-files")
    assert (finding["proposed_chunks"], finding["proposed_files"]) == (chunks, 30 // chunks[0])
    assert ("never share" in finding["advice"]) == warns_of_sharing


@pytest.mark.parametrize(
    "create, flush",
    [
        ("import zarr; x = zarr.create_array('x.zarr', **options)", "pass"),
        ("x = h5py.File('x.h5', 'w').create_dataset('x', compression='gzip', **options)", "x.flush()"),
        ("x = h5py.File('x.h5', 'w').create_dataset('x', **options)", "x.flush()"),
    ],
)
def test_rewritten_chunks(box, create, flush):
    code = f"""
        options = dict(shape=(100, 80), chunks=(100, 40), dtype="f8")
        {create}
        for column in range(80):
            x[:, column] = rng.random(100)
            {flush}
    """
    box.launched("append", code)
    (finding,) = box.report().findings("small-files")
    assert (finding["chunks"], finding["chunk_writes"]) == (2, 80)


def test_the_particles_example_before_and_after(box):
    reports, results = [], []
    for name, flags in (("before", []), ("after", ["--advised"])):
        (box / name).mkdir()
        box.trace = box / name / "dayu-trace"
        box.run(["env", "-C", name, SOURCE / "examples/particles/run.sh", *flags], RANKS=2)
        reports.append(box.report())
        results.append((box / name / "spread.csv").read_text())
    before, after = reports

    assert before.edges == {("advect", "merge"), ("merge", "spread")}
    proposals = [
        (f["files"], f["proposed_chunks"], f["proposed_files"]) for f in before.findings("small-files")
    ]
    assert proposals == [(256, [500, 128], 2)] * 3
    assert before.subjects("unused-output") == {"proc0.zarr:/age", "proc1.zarr:/age"}
    assert before.subjects("redundant-aggregation") == {"merged.zarr:/lon", "merged.zarr:/lat"}
    assert after.edges == {("advect", "spread")} and not after["findings"]
    assert results[0] == results[1]
