def test_attributes_count_by_object_and_name(box):
    box.traced(
        "label",
        """
        def label(name, objects, names, **options):
            with h5py.File(name, "w", **options) as f:
                owners = [f.create_group(f"g{number}").attrs for number in range(objects)]
                for number in range(1200):
                    owners[number % objects][f"a{number % names}"] = number

        label("crowded.h5", 1, 1200, libver="earliest")
        label("newer.h5", 1, 1200, libver="latest")
        label("spread.h5", 20, 1200, libver="earliest")
        label("rewritten.h5", 1, 3, libver="earliest")
        """,
    )
    (finding,) = box.report().findings("old-format")
    assert "crowded.h5 has 1,200 attributes" in finding["message"]


def test_names_that_outgrow_the_metadata_cache(box):
    box.traced(
        "name",
        """
        for libver in "earliest", "latest":
            with h5py.File(libver + ".h5", "w", libver=libver) as f:
                cache = f.id.get_mdc_config()
                cache.set_initial_size = True
                cache.min_size = cache.initial_size = cache.max_size = 64 * 1024
                f.id.set_mdc_config(cache)
                for number in range(1100):
                    f.create_group(f"{number:0100}")
        """,
    )
    assert box.report().subjects("old-format") == {"earliest.h5"}
