def test_a_growing_header_and_replaced_documents(box):
    box.launched(
        "write",
        """
        import netCDF4, zarr
        for name in "late", "early":
            with netCDF4.Dataset(name + ".nc", "w", format="NETCDF3_64BIT_OFFSET") as f:
                f.createDimension("t", 300_000)
                for number in range(10 * (name == "early")):
                    f.setncattr(f"a{number}", "text")
                f.createVariable("x", "f8", "t")[:] = 1
                for number in range(10 * (name == "late")):
                    f.setncattr(f"a{number}", "text")
        for name, count in ("many", 30), ("few", 3):
            group = zarr.create_group(name + ".zarr")
            for number in range(count):
                group.attrs[f"a{number}"] = number
        """,
    )
    assert box.report().subjects("rewritten-metadata") == {"late.nc", "many.zarr"}
