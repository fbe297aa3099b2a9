from scenes import finding_on


def test_metadata_heavy(layouts_report):
    rooted = {f"rooted.h5:/d{number}" for number in range(40)}
    assert layouts_report.subjects("metadata-heavy") == {"crumbs.h5:/x", "grown.h5:/x", *rooted}
    assert finding_on(layouts_report, "metadata-heavy", "crumbs")["layouts"][0]["chunks"] is None
    rows, columns = finding_on(layouts_report, "metadata-heavy", "grown")["layouts"][0]["chunks"]
    assert rows > 1000 and columns == 3
