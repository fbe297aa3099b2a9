def test_disposable_data(placement_report):
    assert placement_report.subjects("disposable-data") - {"two.h5"} == {"early.h5", "lingers.h5"}
    (staged,) = [f for f in placement_report.findings("disposable-data") if "early.h5" in f["message"]]
    assert "drop only a staged copy" in staged["advice"]
    assert all(f["peak_after"] < f["peak_before"] for f in placement_report.findings("disposable-data"))
