"""The report leads with the cure of each known slow pattern, at its line, and is quiet once it is made."""

import runpy
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.long

PROGRAM = Path(__file__).with_name("patterns.py")
PATTERNS = runpy.run_path(str(PROGRAM))["PATTERNS"]


@pytest.mark.parametrize("name", PATTERNS)
def test_pattern(box, name):
    _, kinds, given = PATTERNS[name]
    if given:
        box.run([sys.executable, PROGRAM, name, "make"])
    box.launched("job", [sys.executable, PROGRAM, name, "slow"])
    first = box.report()["actions"][0]
    assert first["kind"] in kinds and first["code"]
    assert PROGRAM.read_text().splitlines()[first["sites"][0]["line"] - 1].endswith("# here")

    box.trace = box / "cured"
    box.launched("job", [sys.executable, PROGRAM, name, "cured"])
    assert first["title"] not in [action["title"] for action in box.report()["actions"]]
