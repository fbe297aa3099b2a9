def test_late_input(placement_report):
    assert placement_report.subjects("late-input") == {"late.h5"}


def test_a_short_wait_is_not_worth_staging(placement):
    report = placement.report(
        "--set", "late-input.min-seconds=1000", "--set", "disposable-data.min-seconds=1000"
    )
    assert not report.findings("late-input") + report.findings("disposable-data")
