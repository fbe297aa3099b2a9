"""The saving that the report predicts for each slow pattern, beside the one that its cure measures.

usage: gains.py [--rounds N] [PATTERN...]. The patterns are those of tests/actions/patterns.py."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
TOOLS = Path(os.environ.get("DAYU_PREFIX", SOURCE / "build/prefix")).resolve() / "bin"
PATTERNS = [sys.executable, str(SOURCE / "tests/actions/patterns.py")]


def measure(name: str, rounds: int, folder: str) -> tuple[str, float, float]:
    """The first action's kind, its predicted seconds, and the measured ones."""

    def output(*command: str | Path) -> bytes:
        return subprocess.check_output(command, cwd=folder)

    def best(mode: str) -> float:
        return min(float(output(*PATTERNS, name, mode)) for _ in range(rounds))

    output(*PATTERNS, name, "make")
    measured = best("slow") - best("cured")
    output(TOOLS / "dayu-run", "--dir", "trace", *PATTERNS, name, "slow")
    actions = json.loads(output(TOOLS / "dayu-analyze", "report", "trace", "--format", "json"))["actions"]
    return (actions[0]["kind"], actions[0]["seconds"], measured) if actions else ("none", 0, measured)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("patterns", nargs="*")
    options = parser.parse_args()
    names = options.patterns or subprocess.check_output(PATTERNS, text=True).split()
    close = 0
    print("| Pattern | First action | Predicted | Measured |\n| --- | --- | --- | --- |")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            kind, predicted, measured = measure(name, options.rounds, folder)
        close += measured / 2 <= predicted <= measured * 2
        print(f"| {name.replace('_', ' ')} | `{kind}` | {predicted:.2f} s | {measured:.2f} s |", flush=True)
    print(f"\n{close} of {len(names)} predictions are within a factor of two.")


if __name__ == "__main__":
    main()
