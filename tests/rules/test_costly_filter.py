ANY_SHARE = "--set", "costly-filter.min-share=0"


def test_slow_filters_get_a_lighter_one_or_none(box):
    box.launched(
        "save",
        """
        import zarr
        counts, noise = rng.poisson(1.5, 500_000).astype("f4"), rng.integers(0, 256, 2_000_000, "u1")
        with h5py.File("a.h5", "w") as f:
            f.create_dataset("counts", data=counts, compression=6)
            f.create_dataset("noise", data=noise, compression="gzip")
            f.create_dataset("light", data=counts, compression="lzf", shuffle=True)
            f["plain"] = counts
        zarr.create_array("gzip.zarr", data=counts, compressors=zarr.codecs.GzipCodec())
        zarr.create_array("zstd.zarr", data=counts)
        """,
    )
    report = box.report(*ANY_SHARE)
    assert report.subjects("costly-filter") == {"a.h5:/counts", "a.h5:/noise", "gzip.zarr:/"}
    advice = {
        finding["objects"][0]["dataset"]: finding["advice"] for finding in report.findings("costly-filter")
    }
    assert "deflate at level 6" in advice["/counts"] and "uncompressed" in advice["/noise"]


def test_a_filter_that_is_a_small_part_of_its_step_is_left_alone(box):
    box.traced(
        "model",
        """
        import time
        h5py.File("a.h5", "w").create_dataset("x", data=np.zeros(150_000), compression=4)
        time.sleep(1)
        """,
    )
    assert box.report(*ANY_SHARE).findings("costly-filter")
    assert not box.report().findings("costly-filter")
