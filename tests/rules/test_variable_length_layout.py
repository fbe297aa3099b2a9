from scenes import finding_on


def test_variable_length_layout(layouts_report):
    assert layouts_report.subjects("variable-length-layout") == {"ragged.h5:/x", "names.h5:/x"}
    assert finding_on(layouts_report, "variable-length-layout", "names")["severity"] == "note"
