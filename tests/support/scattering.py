"""For tests of long runs and many processes, which use tests/record/scatter.c."""

import shutil
from collections import Counter

import pytest

needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")


def reads_by_task(report):
    names = {task["id"]: task["name"] for task in report["tasks"]}
    reads = Counter()
    for access in report["accesses"]:
        if access["file"].endswith("values.bin"):
            reads[names[access["task"]]] += access["reads"]
    return reads


def suffixes(folder):
    return sorted(path.suffix for path in folder.glob("[!.]*"))
