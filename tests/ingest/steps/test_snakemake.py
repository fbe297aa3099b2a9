"""Rules with `script:` and `run:`, which Snakemake runs from translations of the user's files."""

import shutil

import pytest
from survey import lines_of, step_edges

pytestmark = pytest.mark.skipif(not shutil.which("snakemake"), reason="needs Snakemake")

SNAKEFILE = """
rule all:
    input: expand("size{n}.txt", n=range(2))
rule make:
    output: "part{n}.bin"
    script: "scripts/make.py"
rule weigh:
    input: "part{n}.bin"
    output: "size{n}.txt"
    run:
        print(len(open(input[0], "rb").read()), file=open(output[0], "w"))
"""
WRITING = 'open(snakemake.output[0], "wb").write(values)'


def test_scripts_and_run_blocks(box):
    script = box / "workflow/scripts/make.py"
    script.parent.mkdir(parents=True)
    script.write_text(f"import os\nvalues = os.urandom(1 << 20)\n{WRITING}\n")
    (box / "workflow/Snakefile").write_text(SNAKEFILE)
    box.run(["dayu-run", "--dir", box.trace, "snakemake", "--cores", "1"], HOME=box.folder)

    def site_of(op):
        spots = (spot for spot in box.report()["hotspots"] if spot["file"].endswith(".bin"))
        return next(spot["sites"][0] for spot in spots if spot["op"] == op)

    report = box.report()
    assert step_edges(report) == {("make", "rule weigh")}
    working = sorted(step["id"] for step in report["steps"] if not step["incidental"])
    assert working == ["make#1", "make#2", "rule weigh#1", "rule weigh#2"]
    assert (site_of("write")["file"], lines_of(site_of("write"))) == (str(script), [WRITING])
    assert lines_of(site_of("read")) == ["rule weigh:"]
    assert "4 steps of 2 stages" in box.analyze("report", box.trace).stdout

    shutil.copy(script, box / "make.py")
    assert ".snakemake/scripts" in site_of("write")["file"], "either script may have run"
