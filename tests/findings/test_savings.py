from scenes import finding_on


def test_no_saving_is_counted_twice(layouts):
    report = layouts.report("--keep", "once.h5")
    io_time = report["summary"]["run_io_seconds"]
    assert 0 < sum(finding["seconds"] for finding in report["findings"]) <= io_time
    # Nobody reads it, so unused-output has saved the writes that a better layout would speed up.
    crumbs = finding_on(report, "metadata-heavy", "crumbs")
    assert crumbs["seconds"] < 0.9 * crumbs["seconds_alone"]
    assert "counted under unused-output" in str(crumbs["evidence"])


def test_thresholds_can_be_set(layouts):
    report = layouts.report("--set", "scattered-datasets.min-datasets=50")
    assert report.subjects("scattered-datasets") == {"scattered.h5", "several.h5"}
    lenient = layouts.report("--set", "warning.min-seconds=1000")
    assert not lenient.findings("chunk-amplification", severity="warning")


def test_the_habits_of_xarray_raise_nothing(box):
    box.launched(
        "model",
        """
        import xarray as xr
        time = np.arange("2020-01", "2020-03", dtype="datetime64[D]").astype("datetime64[ns]")
        fields = {name: (("time", "lat", "lon"), rng.random((60, 45, 90))) for name in "uvt"}
        scalars = {f"parameter{number}": float(number) for number in range(60)}
        grid = {"time": time, "lat": np.arange(45.0), "lon": np.arange(90.0)}
        xr.Dataset(fields | scalars, grid).to_netcdf("model.nc", unlimited_dims=["time"])
        """,
    )
    box.launched(
        "mean",
        """
        import xarray as xr
        means = [xr.open_dataset("model.nc")[name].mean("time") for name in "uvt"]
        xr.merge(means).to_netcdf("mean.nc")
        """,
    )
    assert box.report()["findings"] == []
