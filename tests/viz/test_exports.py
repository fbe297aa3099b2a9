import csv
import io
import json
from collections import defaultdict

from drawings import trace

INTERLEAVED = """
with dayu.task("write"), h5py.File("rows.h5", "w") as f:
    a, b = (f.create_dataset(name, (400, 10000), "f8") for name in "ab")
    for row in range(400):
        a[row] = b[row] = row
with dayu.task("read"), h5py.File("rows.h5") as f:
    for row in rng.permutation(400):
        f["a"][row]
"""


def timeline(box, *flags):
    return json.loads(box.analyze("timeline", box.trace, *flags).stdout)["traceEvents"]


def assert_nested(events):
    threads = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            start = round(event["ts"] * 1000)
            threads[event["pid"], event["tid"]].append((start, start + round(event["dur"] * 1000)))
    for spans in threads.values():
        around = []
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            around = [other for other in around if other > start]
            assert all(end <= other for other in around)
            around.append(end)


def test_csv_and_jsonl_hold_the_same_rows(pipeline):
    table = list(csv.DictReader(io.StringIO(pipeline.analyze("io", pipeline.trace).stdout)))
    rows = pipeline.requests()
    assert len(table) == len(rows) > 20
    for cells, row in zip(table, rows, strict=True):
        assert {key: type(row[key])(cell) if cell else None for key, cell in cells.items()} == row


def test_runs_become_a_row_for_each_request(box):
    rows = [
        row for row in trace(box, INTERLEAVED).requests() if (row["dataset"], row["op"]) == ("/b", "write")
    ]
    assert [row["offset"] - rows[0]["offset"] for row in rows] == list(range(0, 400 * 80000, 80000))
    assert [row["time"] for row in rows] == sorted(row["time"] for row in rows)


def test_arrows_lead_from_writers_to_readers(pipeline):
    events = timeline(pipeline)
    assert_nested(events)
    tasks = {event["pid"]: event for event in events if event.get("cat") == "task"}
    ends = defaultdict(dict)
    for event in events:
        if event["ph"] in "sf":
            task = tasks[event["pid"]]
            assert task["tid"] == event["tid"] and task["ts"] <= event["ts"] <= task["ts"] + task["dur"]
            ends[event["id"]][event["ph"]] = (event["ts"], task["args"]["id"])
    assert all(arrow["s"][0] <= arrow["f"][0] for arrow in ends.values())
    dependencies = {(edge["from"], edge["to"]) for edge in pipeline.report()["dependencies"]}
    assert {(arrow["s"][1], arrow["f"][1]) for arrow in ends.values()} == dependencies


def test_a_bounded_timeline_loses_no_bytes(box):
    trace(box, INTERLEAVED)
    for limit in (100000, 20, 2):
        events = timeline(box, "--max-spans", limit)
        assert_nested(events)
        spans = [event for event in events if event.get("cat") in ("read", "write")]
        assert len(spans) <= limit
        assert sum(span["args"]["bytes"] for span in spans) == 3 * 400 * 80000
        assert sum(span["args"]["calls"] for span in spans) == 3 * 400
