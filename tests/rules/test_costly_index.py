def test_indexes_that_are_built_once_and_queried_are_no_waste(box):
    box.launched(
        "write",
        """
        import pandas as pd
        frame = pd.DataFrame(rng.random((300_000, 2)), columns=["a", "b"])
        frame.to_hdf("once.h5", key="t", format="table", data_columns=["a"])
        with pd.HDFStore("often.h5") as store:
            for _ in range(5):
                store.append("t", frame[:1000], data_columns=True)
        """,
    )
    box.launched("query", 'import pandas as pd; pd.read_hdf("once.h5", where="a < 0.001")')
    report = box.report("--set", "costly-index.min-share=0")
    assert report.subjects("costly-index") == {"often.h5:/t/table"}
    about = [item for finding in report["findings"] for item in finding["objects"]] + report["results"]
    assert not [item for item in about if "pytables-" in item["file"] or "/_i_" in (item["dataset"] or "")]
