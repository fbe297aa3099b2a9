def test_small_io(layouts_report):
    (finding,) = layouts_report.findings("small-io", calls=3000)
    assert "[0:1000, 0:3]" in finding["advice"]
    assert layouts_report.subjects("small-io") == {"points.h5:/x"}
