from scenes import finding_on, play


def test_partly_used(layouts_report):
    partly = {"corner", "points", "reopened", "column", "tall_chunks", "row_chunks"}
    assert layouts_report.subjects("partly-used") == {f"{name}.h5:/x" for name in partly}
    corner = finding_on(layouts_report, "partly-used", "corner")
    assert corner["region"] == "[0:100, 0:200]"
    assert corner["bytes"] == 8 * (1024 * 1024 - 100 * 200)


def test_partly_used_data_may_be_a_result(layouts, layouts_report):
    assert not layouts_report.findings("partly-used", severity="warning")
    kept = layouts.report("--keep", "corner.h5", "--only", "partly-used")
    assert "corner.h5:/x" not in kept.subjects("partly-used")


def test_a_reader_that_died_may_have_needed_more(box):
    play(box, "write >a")
    box.launched("read", 'h5py.File("a.h5")["x"][:10]; os.abort()', status=None)
    assert box.report("--keep", "result.h5").verdicts("partly-used") == {"a.h5:/x": "note possible"}
