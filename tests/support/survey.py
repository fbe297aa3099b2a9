"""The workflow of tests/ingest/steps/programs, and the answer that every way of running it must get."""

from pathlib import Path

from sandbox import SOURCE

PROGRAMS = SOURCE / "tests/ingest/steps/programs"
JOBS = ["measure 0", "measure 1", "measure 2", "stack", "summarize"]
EDGES = {("measure", "stack"), ("stack", "summarize")}


def step_edges(report):
    names = {step["id"]: step["name"] for step in report["steps"] if not step.get("incidental")}
    edges = {(names.get(edge["from"]), names.get(edge["to"])) for edge in report["step_dependencies"]}
    return {edge for edge in edges if all(edge)}


def lines_of(site):
    """The site's line of source, and those of its callers."""
    frames = [frame for frame in (site, *site["callers"]) if frame["line"] and Path(frame["file"]).exists()]
    return [Path(frame["file"]).read_text().splitlines()[frame["line"] - 1] for frame in frames]


def known_answer(box, *flags):
    # On a busy machine, the threads that some drivers use do queue for long enough to matter.
    report = box.report("--ignore", "serialized-threads", *flags)
    assert report.subjects("redundant-aggregation", confidence="certain") == {"stack.h5:/signal"}
    assert report.subjects("unused-output", severity="warning") == {f"part{n}.h5:/residual" for n in range(3)}
    assert {Path(result["file"]).name for result in report["results"]} <= {"summary.txt"}
    assert sorted(action["kind"] for action in report["actions"]) == ["remove-step", "stop-writing"]
    assert not report["blind_spots"]
    return report


def unread_site(report):
    (action,) = (action for action in report["actions"] if action["kind"] == "stop-writing")
    (site,) = action["sites"]
    return site


def named_answer(box):
    report = known_answer(box)
    assert step_edges(report) == EDGES
    assert any("unread" in line for line in lines_of(unread_site(report)))
    return report
