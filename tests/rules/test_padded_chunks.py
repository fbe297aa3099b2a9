from scenes import finding_on


def test_padding_counts_where_it_is_moved(box):
    box.launched(
        "write",
        """
        import zarr
        def write(name, shape, chunks, **options):
            with h5py.File(name + ".h5", "w") as f:
                growing = (None,) * len(shape)
                f.create_dataset("x", data=np.ones(shape), chunks=chunks, maxshape=growing, **options)

        write("long", (1, 300, 300), (32, 60, 60))
        write("packed", (1, 300, 300), (32, 60, 60), compression="lzf")
        write("edges", (513, 513), (512, 512), compression="lzf")
        write("fitting", (30, 300, 300), (32, 60, 60))
        write("tiny", (10,), (1024,))
        write("unfilled", (1, 300, 300), (32, 300, 300), fill_time="never", rdcc_nbytes=1024)
        zarr.create_array("long.zarr", data=np.ones((1, 300, 300)), chunks=(32, 300, 300))
        """,
    )
    report = box.report()
    assert report.subjects("padded-chunks") == {"long.h5:/x", "packed.h5:/x", "edges.h5:/x", "long.zarr:/"}
    assert finding_on(report, "padded-chunks", "edges")["chunks"] == [257, 257]
    assert finding_on(report, "padded-chunks", "packed")["chunks"][0] == 1
