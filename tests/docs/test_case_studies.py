"""Each case study shows its problems, and its advised form gives the same results without them."""

import json

import h5py
import numpy as np
import pytest
from sandbox import SOURCE, Sandbox

pytestmark = pytest.mark.long


def run(folder, example, *flags, **variables):
    folder.mkdir()
    box = Sandbox(folder)
    box.trace = box / "dayu-trace"
    box.run([SOURCE / "examples" / example / "run.sh", *flags], **variables)
    return box


def assert_advice_works(plain, advised, results, rules):
    for name in results:
        with h5py.File(plain / name) as expected, h5py.File(advised / name) as found:
            assert list(expected) == list(found) != []
            for key in expected:
                np.testing.assert_array_equal(expected[key][...], found[key][...])
    change = json.loads(advised.analyze("diff", plain.trace, advised.trace, "--format", "json").stdout)
    assert rules <= {finding["rule"] for finding in change["resolved"]}
    assert not [f for f in advised.report()["findings"] if f["severity"] == "warning" or f["rule"] in rules]


def stages_of(report, finding):
    return {report.stage_of[task] for task in finding["tasks"]}


def test_deepdrivemd(tmp_path):
    plain = run(tmp_path / "plain", "deepdrivemd", FRAMES=500)
    report = plain.report("--set", "independent-tasks.min-seconds=0")
    assert report.edges == {("simulate", "aggregate"), ("aggregate", "train"), ("simulate", "infer")}
    assert report.subjects("unused-output", severity="warning") == {"aggregated.h5:/contact_map"}
    assert "aggregated.h5:/point_cloud" in report.subjects("redundant-aggregation", confidence="certain")
    assert report.findings("redundant-aggregation", removable=True)
    assert {"sim00.h5:/point_cloud", "sim11.h5:/rmsd"} <= report.subjects("metadata-heavy")
    assert [stages_of(report, f) for f in report.findings("independent-tasks")] == [{"train", "infer"}]
    written = report["stages"][0]["bytes_written"]
    assert 12 * report.total("bytes_written", "simulate", "sim00.h5:/contact_map") > 0.94 * written

    advised = run(tmp_path / "advised", "deepdrivemd", "--advised", FRAMES=500)
    rules = {"unused-output", "redundant-aggregation", "metadata-heavy", "variable-length-layout"}
    assert_advice_works(plain, advised, ["model.h5", "outliers.h5"], rules)


def test_the_demo_with_an_aggregator_that_centres(box):
    shown = box.run([SOURCE / "examples/deepdrivemd/demo.sh", "demo", "--centre"], FRAMES=100).stdout
    assert "aggregated.h5:/contact_map" in shown
    assert all((box / "demo" / name).stat().st_size for name in ("graph.dot", "graph.svg", "report.html"))
    box.trace = box / "demo/dayu-trace"
    report = box.report()
    assert "aggregated.h5:/contact_map" in report.subjects("redundant-aggregation", removable=False)
    assert "aggregated.h5:/point_cloud" not in report.subjects("redundant-aggregation")


def test_storm_tracking(tmp_path):
    plain = run(tmp_path / "plain", "storm-tracking", FRAMES=6)
    report = plain.report("--set", "late-input.min-share=10%")
    readers = {"tracksingle", "gettracks", "trackstats", "matchpf", "mapfeature"}
    assert {frozenset(stages_of(report, f)) for f in report.findings("shared-input")} == {frozenset(readers)}
    assert report.subjects("late-input") == {"precipitation.nc", "landmask.nc"}
    assert report.subjects("unused-output", severity="warning") == {"trackstats.nc:/footprint"}
    assert report.subjects("scattered-datasets", severity="warning") == {"mcs_series.nc"}
    assert not report.findings("redundant-copy")

    advised = run(tmp_path / "advised", "storm-tracking", "--advised", FRAMES=6)
    assert_advice_works(plain, advised, ["mcs_final.nc"], {"scattered-datasets", "unused-output"})


def test_image_synthesis(tmp_path):
    plain = run(tmp_path / "plain", "image-synthesis", STORIES=1000)
    report = plain.report()
    assert len(report.subjects("variable-length-layout")) == 15
    assert report.subjects("small-io") == {"stories.h5:/train/text"}

    advised = run(tmp_path / "advised", "image-synthesis", "--advised", STORIES=1000)
    assert_advice_works(plain, advised, ["samples.h5"], {"variable-length-layout", "small-io"})


@pytest.mark.parametrize("example", ["deepdrivemd", "storm-tracking", "image-synthesis"])
def test_an_unknown_switch_is_refused(box, example):
    assert "usage" in box.run([SOURCE / "examples" / example / "run.sh", "--advise"], status=2).stderr


def test_the_demo_leaves_a_folder_of_other_files_alone(box):
    (box / "thesis.tex").write_text("years of work")
    refusal = box.run([SOURCE / "examples/deepdrivemd/demo.sh", box.folder], status=2)
    assert "other files" in refusal.stderr
    assert (box / "thesis.tex").exists()
