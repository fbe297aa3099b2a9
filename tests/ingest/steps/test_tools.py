"""A command of a tool is one step, under the name that the user typed."""

from pathlib import Path

import pytest

MONTHS = """
    import netCDF4
    for name in "tas", "pr":
        with netCDF4.Dataset(f"{name}.nc", "w") as f:
            f.createDimension("time"), f.createDimension("x", 1 << 14)
            f.createVariable(name, "f4", ("time", "x"))[:] = rng.random((8, 1 << 14))
"""


def report_on(box, script):
    box.run(MONTHS)
    box.run(["dayu-run", "--dir", box.trace, "bash", "-ec", script])
    return box.report()


def names(report):
    return [step["name"] for step in report["steps"] if not step["incidental"]]


def test_what_a_tool_runs_for_itself_is_its_own_work(box):
    report = report_on(box, "ncks -A pr.nc tas.nc; tar czf all.tgz tas.nc; cp all.tgz copy.tgz")
    assert names(report) == ["ncks", "tar", "cp"]
    edges = [(edge["from"], edge["to"]) for edge in report["step_dependencies"]]
    assert edges == [("ncks#1", "tar#1"), ("tar#1", "cp#1")]


def test_a_link_to_a_tool_keeps_its_name(box):
    report = report_on(box, "ncrcat tas.nc tas.nc twice.nc")
    assert {Path(site["file"]).name for spot in report["hotspots"] for site in spot["sites"]} == {"ncrcat"}


def test_cdo_is_named_after_its_first_operator(box):
    (box / "cdo").write_text("#!/bin/sh\necho data > out.nc\n")
    (box / "cdo").chmod(0o755)
    for flags in "-s -selname,tas", "-z zip -f grb timmean", "--no_history -b F32 -yearmean -subc,1":
        box.run(["dayu-run", "--dir", box.trace, "./cdo", *flags.split(), "in.nc", "out.nc"])
    assert names(box.report()) == ["cdo selname", "cdo timmean", "cdo yearmean"]


@pytest.mark.parametrize("format", ["-4", "-6"])
def test_setting_an_attribute_is_a_step_that_leaves_the_result_a_result(box, format):
    report = report_on(
        box,
        f"ncks {format} tas.nc out.nc; ncatted -a units,tas,o,c,K out.nc; ncatted -a id,global,o,c,T out.nc",
    )
    assert names(report) == ["ncks", "ncatted", "ncatted"]
    assert not report.findings("unused-output")
    assert {Path(result["file"]).name for result in report["results"]} == {"out.nc"}
