from scenes import MEGABYTES


def test_shared_input(placement_report):
    (finding,) = placement_report.findings("shared-input")
    assert placement_report.subjects("shared-input") == {"shared.h5:/x"}
    assert (len(finding["tasks"]), finding["bytes"]) == (4, 3 * MEGABYTES)
