#!/usr/bin/env python
"""Runs each case study as it is and as the report advises, and prints predicted and measured savings."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]

# The gain in I/O time that the paper reports.
STUDIES = {"storm-tracking": 3.7, "deepdrivemd": 1.9, "image-synthesis": 1.4}

# With one node and one disk there is nowhere to move a file to, so this advice cannot be applied.
PLACEMENT = {"shared-input", "late-input", "disposable-data"}

# This saves run time, and no I/O time.
SCHEDULING = "independent-tasks"


def trace(study, flags, scratch):
    """The report of one run in a fresh folder."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        # Simulations that wait for a core inside a call would count the wait as I/O.
        environment = os.environ | {"JOBS": "1"}
        subprocess.run(
            [SOURCE / "examples" / study / "run.sh", *flags], cwd=folder, env=environment, check=True
        )
        command = ["dayu-analyze", "report", "dayu-trace", "--format", "json"]
        return json.loads(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout)


def io_seconds(report, stage=None):
    return sum(entry["io_seconds"] for entry in report["stages"] if stage in (None, entry["name"]))


def io_with_libraries(report):
    """What predictions count: also the work of h5py and netCDF around the calls."""
    return report["summary"]["run_io_seconds"]


def predicted(report, rules):
    return sum(finding["seconds"] for finding in report["findings"] if finding["rule"] in rules)


def span(report, stages):
    chosen = [stage for stage in report["stages"] if stage["name"] in stages]
    return max(stage["end"] for stage in chosen) - min(stage["start"] for stage in chosen)


def median(reports, measure, *arguments):
    return statistics.median(measure(report, *arguments) for report in reports)


def milliseconds(seconds):
    return f"{seconds * 1000:,.0f} ms"


def verdict(met):
    return "met" if met else "MISSED"


def print_times(label, before, after):
    gain = f"{before / after:.1f}x" if after else "gone"
    print(f"  {label:<28}{milliseconds(before):>10} -> {milliseconds(after):>9}  {gain:>7}")


def print_prediction(label, promised, saved):
    ratio = promised / saved if saved > 0 else float("inf")
    print(
        f"  {label}: predicted {milliseconds(promised)}, measured {milliseconds(saved)}, "
        f"ratio {ratio:.2f}; within a factor of two: {verdict(0.5 <= ratio <= 2)}"
    )


def print_study(study, plain, advised):
    print(study)
    stages = [stage["name"] for stage in plain[0]["stages"]]
    for stage in stages:
        print_times(f"I/O of {stage}", median(plain, io_seconds, stage), median(advised, io_seconds, stage))
    before, after = median(plain, io_seconds), median(advised, io_seconds)
    print_times("I/O of the workflow", before, after)
    print_times("run time", median(plain, span, stages), median(advised, span, stages))
    print(f"  whole I/O gain above the paper's {STUDIES[study]}x: {verdict(before / after > STUDIES[study])}")

    applied = {finding["rule"] for report in plain for finding in report["findings"]} - PLACEMENT
    for rule in sorted(applied):
        print(f"  predicted by {rule}: {milliseconds(median(plain, predicted, {rule}))}")
    saved = median(plain, io_with_libraries) - median(advised, io_with_libraries)
    print_prediction("I/O time saved", median(plain, predicted, applied - {SCHEDULING}), saved)
    print(flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=f"of {', '.join(STUDIES)}; default: all")
    parser.add_argument(
        "--prefix", type=Path, default=SOURCE / "build/prefix", help="where DaYu is installed"
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--scratch", help="a folder on the file system to measure")
    arguments = parser.parse_args()
    if unknown := set(arguments.studies) - set(STUDIES):
        parser.error(f"no such study: {', '.join(sorted(unknown))}")
    folders = [arguments.prefix.resolve() / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    os.environ["PATH"] = os.pathsep.join(map(str, folders))

    print(f"Medians of {arguments.rounds} interleaved rounds\n")
    for study in arguments.studies or STUDIES:
        plain, advised = [], []
        for _ in range(arguments.rounds):
            plain.append(trace(study, [], arguments.scratch))
            advised.append(trace(study, ["--advised"], arguments.scratch))
        print_study(study, plain, advised)


if __name__ == "__main__":
    main()
