"""A command that an action builds from the user's own gives the same result as those that it replaces."""

import shutil

import netCDF4
import numpy as np
import pytest

MONTHS = """
    import netCDF4
    for month in range(4):
        with netCDF4.Dataset(f"month{month}.nc", "w") as f:
            for name, size in ("time", None), ("lat", 90), ("lon", 180): f.createDimension(name, size)
            f.createVariable("time", "f8", "time")[:] = np.arange(10) + 10 * month
            f["time"].units = "days since 2000-01-01"
            for name in "tas", "pr":
                f.createVariable(name, "f4", ("time", "lat", "lon"))[:] = rng.random((10, 90, 180))
"""
ANY_GAIN = [f"--set={name}=0" for name in ("action.min-seconds", "action.min-share")]


@pytest.mark.parametrize(
    "kind, before, commands, expected",
    [
        (
            "chain-steps",
            "true",
            "cdo -s mergetime month*.nc a.nc; cdo -s selname,tas a.nc b.nc; cdo -s subc,273 b.nc out.nc",
            "cdo -L -s -subc,273 -selname,tas -mergetime month*.nc out.nc",
        ),
        (
            "remove-step",
            "true",
            "ncrcat -v pr month*.nc all.nc; ncra all.nc out.nc",
            "ncra -v pr month*.nc out.nc",
        ),
        (
            "edit-in-place",
            "ncrcat -O -v tas month*.nc out.nc; ncwa -O -a time -v pr month0.nc mean.nc",
            "ncks -A -C -v pr mean.nc out.nc",
            "ncks --no_tmp_fl -A -C -v pr mean.nc out.nc",
        ),
    ],
    ids=["cdo", "ncrcat", "ncks"],
)
def test_following_the_action(box, kind, before, commands, expected):
    if commands.startswith("cdo") and not shutil.which("cdo"):
        pytest.skip("no cdo on PATH")
    box.run(MONTHS)
    box.run(["bash", "-ec", before])
    box.launched("script", ["bash", "-ec", commands])
    (code,) = (action["code"] for action in box.report(*ANY_GAIN)["actions"] if action["kind"] == kind)
    assert code == expected

    (box / "out.nc").rename(box / "first.nc")
    box.run(["bash", "-ec", f"{before}; {code}"])
    with netCDF4.Dataset(box / "first.nc") as first, netCDF4.Dataset(box / "out.nc") as second:
        assert first.variables.keys() == second.variables.keys()
        for name in first.variables:
            np.testing.assert_allclose(first[name][:], second[name][:], rtol=1e-6)
