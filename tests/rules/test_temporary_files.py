import pytest
from scenes import play


@pytest.mark.parametrize(
    "script, flags, verdicts",
    [
        ("a >t1\nb <t1 >t2\nc <t2 >out -t1 -t2", [], {"t1.h5": "warning likely", "t2.h5": "warning likely"}),
        ("a >tmp1\nb <tmp1 >tmp2\nc <tmp2 >out", ["--keep", "tmp2.h5"], {"tmp1.h5": "note likely"}),
        ("a >t1\nb <t1 >t2\nc <t2 >out", [], {}),
        ("a >t1\nb <t1 >t2\nc <t1 <t2 >out -t1 -t2", [], {"t2.h5": "note likely"}),
    ],
    ids=["removed", "one-is-kept", "meant-to-stay", "two-readers"],
)
def test_a_link_serves_one_reader_and_is_meant_to_go(box, script, flags, verdicts):
    play(box, script)
    report = box.report(*flags)
    assert report.verdicts("temporary-files") == verdicts
    chains = [action for action in report["actions"] if action["kind"] == "chain-steps"]
    assert len(chains) <= ("warning likely" in verdicts.values())
