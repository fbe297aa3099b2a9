from scenes import finding_on


def test_fill_is_turned_off_only_where_all_is_written(box):
    box.traced(
        "write",
        """
        import netCDF4
        def write(name, parts, **options):
            with netCDF4.Dataset(name + ".h5", "w") as f:
                f.createDimension("t", 8), f.createDimension("y", 256), f.createDimension("x", 512)
                variable = f.createVariable("v", "f8", ("t", "y", "x"), **options)
                for part in parts:
                    variable[part] = 1

        write("steps", range(8))
        write("begun", [0])
        write("at_once", [...])
        write("unfilled", range(8), fill_value=False)
        write("chunked", [0], chunksizes=(1, 256, 512))
        write("columns", [np.s_[..., :256], np.s_[..., 256:]], fill_value=False)
        """,
    )
    report = box.report()
    assert report.subjects("prefill") == {"steps.h5:/v", "begun.h5:/v"}
    assert "filling off" in finding_on(report, "prefill", "steps")["advice"]
    assert "chunks of (1, 256, 512)" in finding_on(report, "prefill", "begun")["advice"]
