from scenes import finding_on


def test_scattered_datasets(layouts_report):
    assert layouts_report.subjects("scattered-datasets") == {"scattered.h5"}
    assert "(600, 8)" in finding_on(layouts_report, "scattered-datasets", "scattered")["advice"]
