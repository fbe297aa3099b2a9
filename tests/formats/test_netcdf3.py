"""netCDF-3 is seen by variable: from netCDF's own calls, or else from the offsets that it moves."""

import csv
import os

import numpy as np
import pytest
from sandbox import Sandbox

TOOLS = """
    import netCDF4
    def save(path, kind="NETCDF3_64BIT_OFFSET", records=True, **variables):
        with netCDF4.Dataset(path, "w", format=kind) as f:
            steps, cells = variables["tas"].shape
            f.createDimension("time", None if records else steps)
            f.createDimension("cell", cells)
            for name in variables:
                f.createVariable(name, "f4", ("time", "cell"))
            for name, values in variables.items():
                f[name][:] = values
    def load(path, name="tas", part=...):
        with netCDF4.Dataset(path) as f:
            return np.asarray(f[name][part])
    field = lambda *shape: rng.random(shape, "f4")
"""
SEEN_BY = {"calls": {}, "offsets": {"DAYU_REWRITE_IMPORTS": 0}}
LARGE = "2, 1 << 19"


def step(box, task, code, seen_by="calls"):
    return box.launched(task, TOOLS + "    " + code, **SEEN_BY[seen_by])


@pytest.mark.parametrize(
    ("seen_by", "kind", "records"),
    [
        ("calls", "NETCDF3_CLASSIC", True),
        ("calls", "NETCDF3_64BIT_DATA", False),
        ("offsets", "NETCDF3_64BIT_OFFSET", True),
        ("offsets", "NETCDF3_CLASSIC", False),
    ],
)
def test_unused_variables_and_a_merge(box, seen_by, kind, records):
    form = f"{kind!r}, {records}"
    model = f'for n in 0, 1: save(f"m{{n}}.nc", {form}, tas=field({LARGE}), psl=field({LARGE}))'
    step(box, "model", model, seen_by)
    step(box, "merge", f'save("all.nc", {form}, tas=np.vstack([load("m0.nc"), load("m1.nc")]))', seen_by)
    step(box, "mean", 'np.save("mean", load("all.nc").mean(0))', seen_by)
    report = box.report("--keep", "mean.npy")
    assert report.edges == {("model", "merge"), ("merge", "mean")}
    unused = report.subjects("unused-output") | report.subjects("partly-used")
    assert unused == {"m0.nc:/psl", "m1.nc:/psl"}
    (merge,) = report.findings("redundant-aggregation")
    assert (merge["confidence"], merge["seen_by"]) == ("certain", seen_by)
    assert not report["blind_spots"]


@pytest.mark.parametrize("seen_by", SEEN_BY)
def test_small_records_may_hide_waste_but_never_invent_it(box, seen_by):
    step(box, "model", 'save("m.nc", tas=field(500, 100), psl=field(500, 100), pr=field(500, 100))', seen_by)
    step(box, "mean", 'np.save("mean", load("m.nc") + load("m.nc", "pr"))', seen_by)
    report = box.report("--keep", "mean.npy")
    assert report.edges == {("model", "mean")}
    assert report.subjects("unused-output") == ({"m.nc:/psl"} if seen_by == "calls" else set())
    assert not report.findings("partly-used") and not report.findings("repeated-read", severity="warning")


def test_a_look_at_the_format_reads_no_variable(box):
    step(box, "model", 'save("m.nc", records=False, psl=field(9, 9999), tas=field(9, 9999))')
    step(box, "mean", 'open("m.nc", "rb", 0).read(128 << 10)\n    np.save("mean", load("m.nc"))')
    (finding,) = box.report("--keep", "mean.npy").findings("unused-output")
    assert (finding["objects"][0]["dataset"], finding["seen_by"]) == ("/psl", "calls")


def test_calls_give_exact_selections(box):
    step(box, "model", 'save("m.nc", tas=field(500, 1000))')
    step(box, "probe", 'np.save("probe", load("m.nc", part=np.s_[10:20:2, 7:10]))')
    assert box.report().total("bytes_read", "probe", "m.nc:/tas") == 5 * 3 * 4


@pytest.mark.parametrize("seen_by", SEEN_BY)
def test_a_file_that_is_read_only_while_it_is_made_is_no_scratch_data(box, seen_by):
    step(box, "model", f'save("m.nc", tas=field({LARGE}), psl=field({LARGE})); os.remove("m.nc")', seen_by)
    assert box.report().subjects("unused-output") == {"m.nc:/tas", "m.nc:/psl"}


@pytest.mark.parametrize("seen_by", SEEN_BY)
def test_the_trace_keeps_the_layout_of_a_file_that_is_gone(box, seen_by):
    step(box, "model", f'save("m.nc", records=False, tas=field({LARGE}), psl=field({LARGE}))', seen_by)
    step(box, "mean", 'np.save("mean", load("m.nc").mean(0))', seen_by)
    (box / "m.nc").unlink()
    report = box.report("--keep", "mean.npy")
    assert report.subjects("unused-output") | report.subjects("partly-used") == {"m.nc:/psl"}
    assert not report["blind_spots"]


def test_a_variable_that_is_added_to_a_copy_was_not_copied(box):
    step(box, "model", 'save("a.nc", tas=field(9, 1 << 14)); save("b.nc", tas=field(9, 1 << 14))')
    box.launched("rename", ["ncrename", "-v", "tas,pr", "b.nc"])
    box.launched("add", ["ncks", "-A", "-v", "pr", "b.nc", "a.nc"])
    report = box.report("--keep", "a.nc")
    assert report.total("bytes_written", "add", "a.nc:/pr") == 9 * 4 << 14
    assert not report.findings("unused-output")


def test_tracing_changes_no_byte_and_no_error(box):
    code = 'save("m.nc", tas=field(9, 99)); print(load("m.nc", part=np.s_[::2, 5])); load("m.nc", part=99)'
    command = box.command(TOOLS + "    " + code)
    plain = box.run(command, status=1)
    content = (box / "m.nc").read_bytes()
    traced = box.launched("model", command, status=1)
    assert traced.stdout == plain.stdout and plain.stderr in traced.stderr
    assert (box / "m.nc").read_bytes() == content


@pytest.fixture(scope="module")
def classic(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("classic"))
    box.run(TOOLS + '    save("m.nc", tas=np.arange(21).reshape(3, 7), psl=-np.arange(21).reshape(3, 7))')
    return box


def test_blocks_lead_to_the_values(classic):
    rows = list(csv.DictReader(classic.analyze("blocks", "m.nc", "--format", "csv").stdout.splitlines()))
    values = [
        np.fromfile(classic / "m.nc", ">f4", int(row["size"]) // 4, offset=int(row["offset"]))
        for row in rows
        if row["dataset"] == "/psl"
    ]
    assert np.array_equal(values, -np.arange(21).reshape(3, 7))


def test_a_file_that_is_cut_short_gets_a_message(classic):
    (classic / "cut.nc").write_bytes((classic / "m.nc").read_bytes())
    os.truncate(classic / "cut.nc", 50)
    message = classic.analyze("blocks", "cut.nc", status=2).stderr
    assert "cut.nc" in message and "ends within its header" in message


def test_an_nco_script_gets_the_same_findings_as_with_netcdf4(tmp_path_factory):
    script = """
        ncrcat m0.nc m1.nc m2.nc all.nc; ncra -v tas all.nc mean.nc
        ncks -v psl m0.nc first.nc; ncks -A -d time,0 -v psl m1.nc mean.nc; rm first.nc
    """
    answers = []
    for kind in "NETCDF4", "NETCDF3_64BIT_OFFSET":
        box = Sandbox(tmp_path_factory.mktemp(kind))
        model = f'for n in range(3): save(f"m{{n}}.nc", {kind!r}, tas=field(8, 65536), psl=field(8, 65536))'
        box.run(TOOLS + "    " + model)
        box.run(["dayu-run", "--dir", box.trace, "sh", "-ec", script])
        report = box.report("--keep", "mean.nc")
        answers.append([report.verdicts(rule) for rule in ("unused-output", "redundant-aggregation")])
    assert answers[0] == answers[1]
    assert set(answers[0][0]) == {"all.nc:/psl", "first.nc:/psl"}
    assert answers[0][1]["all.nc:/tas"].endswith("certain")


def test_fingerprints_prove_a_copy_that_is_gone(box):
    box.launched("model", TOOLS + '    save("a.nc", tas=field(9, 9999))', DAYU_CONTENT=1)
    box.launched("copy", TOOLS + '    save("b.nc", tas=load("a.nc")); os.remove("a.nc")', DAYU_CONTENT=1)
    assert box.report().subjects("redundant-copy", confidence="certain") == {"b.nc:/tas"}
