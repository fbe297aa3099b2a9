def test_flushes_are_counted_for_each_opening(box):
    box.traced(
        "write",
        """
        import netCDF4
        for name, every in ("eager.h5", 1), ("patient.h5", 20):
            with h5py.File(name, "w") as f:
                x = f.create_dataset("x", (200, 1000), "f8")
                for row in range(200):
                    x[row] = row
                    if row % every == 0:
                        f.flush()
        labels = {f"label{number}": number for number in range(200)}
        with netCDF4.Dataset("singly.nc", "w", format="NETCDF4_CLASSIC") as f:
            for name, value in labels.items():
                f.setncattr(name, value)
        with netCDF4.Dataset("together.nc", "w", format="NETCDF4_CLASSIC") as f:
            f.setncatts(labels)
        """,
    )
    report = box.report()
    assert report.subjects("frequent-flush") == {"eager.h5", "singly.nc"}
    assert report.findings("frequent-flush", flushes=200)
