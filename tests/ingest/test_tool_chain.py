"""A true report on programs that nobody here wrote."""

import pytest

pytestmark = pytest.mark.long

MODEL = """
    import xarray as xr
    fields = {name: (("time", "x"), rng.random((32, 2048))) for name in ("temp", "salt")}
    xr.Dataset(fields, {"time": np.arange(32), "x": np.arange(2048.0)}).to_netcdf("model.nc")
"""
PLOT = 'import xarray as xr; xr.open_dataset("packed.nc").temp.mean("time").to_netcdf("mean.nc")'


@pytest.mark.parametrize("how", ["traced", "launched"])
def test_xarray_nccopy_h5repack_and_h5copy(box, how):
    run = getattr(box, how)
    run("model", MODEL)
    run("nccopy", ["nccopy", "-c", "time/8,x/512", "model.nc", "chunked.nc"])
    run("h5repack", ["h5repack", "-f", "GZIP=1", "chunked.nc", "packed.nc"])
    run("h5copy", ["h5copy", "-i", "model.nc", "-o", "salt.h5", "-s", "/salt", "-d", "/salt", "-f", "noattr"])
    run("plot", PLOT)

    report = box.report("--keep", "mean.nc")
    assert report.edges == {
        ("model", "nccopy"),
        ("nccopy", "h5repack"),
        ("model", "h5copy"),
        ("h5repack", "plot"),
    }
    assert report.total("bytes_read", "plot", "packed.nc:/temp") == 32 * 2048 * 8
    assert report.verdicts("unused-output") == {
        "packed.nc:/salt": "warning certain",
        "salt.h5:/salt": "warning certain",
    }
    copies = {f"{file}:/{name}" for file in ("chunked.nc", "packed.nc") for name in ("temp", "salt")}
    assert report.subjects("redundant-copy", confidence="certain") == copies | {"salt.h5:/salt"}
    assert report.findings("redundant-aggregation") == []
