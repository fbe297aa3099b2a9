"""What is the user's data, and what of it is the product."""

import pytest

PIPELINE = """
    import dayu
    for stage in range(int(sys.argv[1])):
        with dayu.task(f"refine{'abc'[stage]}"):
            before = h5py.File(f"r{stage - 1}.h5")["x"][:] if stage else 0
            h5py.File(f"r{stage}.h5", "w")["x"] = before + rng.random(20_000)
    with dayu.task("map"), h5py.File("maps.h5", "w") as f:
        f["carried"] = h5py.File(f"r{stage}.h5")["x"][:]
        for name in "abcd": f[name] = rng.random(20_000)
    with dayu.task("speed"):
        h5py.File("speed.h5", "w")["x"] = h5py.File("maps.h5")["a"][:] * 2
"""


@pytest.mark.parametrize("stages, flags", [(3, []), (1, []), (3, ["--keep", "speed.h5"])])
def test_the_last_step_of_a_long_pipeline_may_only_sample_its_product(box, stages, flags):
    box.launched("driver", PIPELINE, stages)
    report = box.report(*flags)
    is_product = stages == 3 and not flags
    assert any(result["file"].endswith("maps.h5") for result in report["results"]) == is_product
    assert len(report.subjects("unused-output", severity="warning")) == (0 if is_product else 4)
    assert report.verdicts("redundant-copy") == {
        "maps.h5:/carried": f"{'note' if is_product else 'warning'} certain"
    }


def test_logs_caches_and_object_files_are_not_data(box):
    (box / "table.c").write_text("double table[40000] = {1};")
    box.launched(
        "build", ["sh", "-c", "cc -c table.c; seq 50000 > run.log; mkdir .cache; seq 50000 > .cache/types"]
    )
    box.launched("solve", 'open(".cache/types").read(); h5py.File("out.h5", "w")["x"] = rng.random(20_000)')
    box.launched("tidy", ["sh", "-c", "seq 50000 > tidy.err"])
    report = box.report()
    assert not report.findings("unused-output") and not report.edges
    assert [result["dataset"] for result in report["results"]] == ["/x"]
