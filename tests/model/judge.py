"""Runs a workflow under DaYu, and holds the report to the truth.

    python tests/model/judge.py FIRST_SEED COUNT

prints each seed that fails, shrunk, and then how much was checked.
"""

import json
import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
from truth import COLUMNS, Array, Truth, View
from workflows import generate, shrink, truth_of

PREFIX = Path(os.environ.get("DAYU_PREFIX", Path(__file__).resolve().parents[2] / "build/prefix"))
LOW_THRESHOLDS = ["--set", "unused-output.min-bytes=1", "--set", "redundant.min-bytes=1"]
ELEMENT_BYTES = 8
KEPT = "e.h5"


class Server:
    def __init__(self, setup):
        script = f'{setup}; exec "$0" "$1"'
        clean = {key: value for key, value in os.environ.items() if not key.startswith(("DAYU_", "HDF5_"))}
        command = ["sh", "-c", script, sys.executable, Path(__file__).with_name("server.py")]
        clean |= {"PATH": f"{PREFIX}/bin:{clean['PATH']}", "OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=clean)

    def run(self, folder, workflow, without=()):
        """Returns all that was read, and the moment of each action. `without` holds (step, action)."""
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        steps = [
            (f"s{number}", step, {action for owner, action in without if owner == number})
            for number, step in enumerate(workflow)
        ]
        pickle.dump((str(folder), steps), self.process.stdin)
        self.process.stdin.flush()
        answers = pickle.load(self.process.stdout)
        reads = [values for step in answers for values, _ in step if values is not None]
        return reads, [[moment for _, moment in step] for step in answers]


def declares_results(seed):
    return seed % 5 == 0


def step_of(task):
    return int(task[1:].partition("#")[0])


def start_of(trace):
    """The wall time from which the report counts."""
    starts = []
    for path in trace.glob("*.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            starts += database.execute("SELECT wall + min(born, 0) FROM process")
    return min(starts)[0]


def actions_of(report, moments, start):
    """The (step, action) of the model that make up each of the report's steps: it may cut a task."""
    parts = {step["id"]: set() for step in report["steps"]}
    for number, times in enumerate(moments):
        steps = [step for step in report["steps"] if step_of(step["task"]) == number]
        for action, moment in enumerate(times if steps else []):
            owner = next((step for step in steps if start + step["end"] * 1e9 > moment), steps[-1])
            parts[owner["id"]].add((number, action))
    return parts


def same(got, expected):
    return len(got) == len(expected) and all(map(np.array_equal, got, expected))


def is_named(thing, item):
    in_file = Path(item["file"]).name in thing.file.paths
    return in_file and (item["dataset"] is None or item["dataset"][1:] in thing.names)


def outputs_named(truth, finding):
    """For each of the finding's objects, what its steps wrote to arrays that ever had that name."""
    steps = set(map(step_of, finding["tasks"]))
    return [
        [
            (step, array, out)
            for (step, array), out in truth.outputs.items()
            if step in steps and is_named(array, item)
        ]
        for item in finding["objects"]
    ]


def unread_bytes(truth, step, array, output, gone):
    """What no other step read; if `gone`, only what is no longer there."""
    left = int((array.writers == step).sum()) - len(output.seen)
    return ELEMENT_BYTES * (output.unread + (0 if gone and array in truth.contents().values() else left))


def is_true_of_file(finding, outputs):
    """Such a file was only ever seen as bytes. Several may have had its name."""
    files = {array.file for _, array, _ in outputs}
    refuted = {
        array.file
        for _, array, output in outputs
        if (output.read if finding["rule"] == "unused-output" else not output.copied_from)
    }
    return not files or files != refuted


def is_true(truth, finding):
    named = outputs_named(truth, finding)
    if finding["objects"][0]["dataset"] is None and finding["rule"] != "missing-source":
        return all(is_true_of_file(finding, outputs) for outputs in named)
    if finding["rule"] == "unused-output":
        gone = finding["reason"] == "destroyed"
        unread = sum(unread_bytes(truth, *each, gone) for outputs in named for each in outputs)
        return all(named) and unread >= finding["bytes"]
    if finding["rule"].startswith("redundant-"):
        return all(any(output.copied_from for _, _, output in outputs) for outputs in named)
    assert finding["rule"] == "missing-source", f"the model does not know {finding['rule']}"
    return set(map(step_of, finding["tasks"])) <= truth.missed


def names_a_twin(truth, finding):
    """Whether a source is an array that its step only read besides. It has the true one's values, and so
    serves as well, but the rerun would not use it."""
    writing = {
        (step, output.action) for outputs in outputs_named(truth, finding) for step, _, output in outputs
    }
    copied = {array for action in writing for array in truth.got.get(action, ())}
    steps = set(map(step_of, finding["tasks"]))
    besides = {array for (step, _), arrays in truth.got.items() if step in steps for array in arrays} - copied
    return any(
        any(is_named(array, source) for array in besides)
        and not any(is_named(array, source) for array in copied)
        for source in finding.get("sources", [])
    )


def needless_copying(workflow, truth, finding):
    """Where a step stays, the actions whose copy is said to be one that its sources could replace."""
    if not finding.get("sources_suffice") or finding["removable"]:
        return []
    only = [outputs[0] for outputs in outputs_named(truth, finding) if len(outputs) == 1]
    actions = [(step, output.action) for step, _, output in only]
    return [(step, n) for step, n in actions if workflow[step][n][0] in ("gather", "copy_object")]


class Judge:
    def __init__(self, folder):
        self.folder = Path(folder)
        launcher = f"dayu-run --env --dir '{self.folder}/trace'"
        self.traced = [Server(f'eval "$({launcher} {flag})"') for flag in ("", "--content")]
        self.untraced = Server(":")
        self.checked = Counter()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for server in [*self.traced, self.untraced]:
            server.process.communicate()

    def report(self, workflow, truth, seed):
        shutil.rmtree(self.folder / "trace", ignore_errors=True)
        reads, moments = self.traced[seed % 2].run(self.folder / "run", workflow)
        assert same(reads, truth.reads), f"the model is wrong about {workflow}"
        keep = ["--keep", self.folder / "run" / KEPT] if declares_results(seed) else []
        command = [PREFIX / "bin/dayu-analyze", "report", self.folder / "trace", "--format", "json"]
        done = subprocess.run([*command, *LOW_THRESHOLDS, *keep], capture_output=True, check=True)
        report = json.loads(done.stdout)
        return report, actions_of(report, moments, start_of(self.folder / "trace"))

    def can_go(self, workflow, truth, seed, actions):
        """Whether all that is read, and all that is left as a result, is the same without `actions`."""
        makers = {step for step, _ in actions}
        final = [
            ("read", place, 0, None, 1, COLUMNS)
            for place, thing in truth.contents((Array, View)).items()
            if place[0] == KEPT
            or not declares_results(seed)
            or (isinstance(thing, Array) and thing.maker not in makers)
        ]
        final = [read for read in final if truth_of([*workflow, [read]])]
        checks = [*workflow, final] if final else workflow
        got, _ = self.untraced.run(self.folder / "rerun", checks, without=actions)
        return same(got, truth_of(checks).reads)

    def faults(self, workflow, seed):
        """What is wrong with the report, as (kind, detail)."""
        truth = Truth().run(workflow)
        report, parts = self.report(workflow, truth, seed)
        edges = {(step_of(edge["from"]), step_of(edge["to"])) for edge in report["dependencies"]}
        needed = {(writer, reader) for writer, reader in truth.edges if writer != reader}
        faults = [("missing edge", edge) for edge in needed - edges]
        faults += [("false edge", edge) for edge in edges - needed - truth.weak_edges]
        faults += [("false blind spot", spot["message"]) for spot in report.get("blind_spots", [])]

        sure = [
            each
            for each in report["findings"]
            if each["confidence"] == "certain" or each["severity"] == "warning"
        ]
        faults += [(f"false {each['rule']}", each["message"]) for each in sure if not is_true(truth, each)]
        twins = {step for each in sure if names_a_twin(truth, each) for step in each["steps"]}
        self.checked.update({"steps that were not rerun": len(twins)})
        self.checked.update(each["rule"] for each in sure)
        sure = [each for each in sure if twins.isdisjoint(each["steps"])]
        removable = {
            frozenset(parts[step]) for each in sure if each.get("removable") for step in each["steps"]
        }
        # Each by itself, and then all at once.
        for actions in removable | ({frozenset().union(*removable)} if removable else set()):
            if not actions or not self.can_go(workflow, truth, seed, actions):
                faults.append(("needed step", sorted(actions)))
        needless = {action for each in sure for action in needless_copying(workflow, truth, each)}
        faults += [
            ("needed copy", each) for each in needless if not self.can_go(workflow, truth, seed, {each})
        ]
        self.checked.update({"needless copies": len(needless)})
        self.checked.update({"edges": len(needed), "removable steps": len(removable)})
        return faults

    def failure(self, seed):
        """None, or the smallest workflow that still has the seed's first kind of fault, as text."""
        faults = self.faults(generate(seed), seed)
        if not faults:
            return None
        counted = self.checked.copy()
        small = shrink(generate(seed), lambda each: faults[0][0] in dict(self.faults(each, seed)))
        steps = "".join(f"  s{number}: {step}\n" for number, step in enumerate(small))
        text = f"seed {seed}: {self.faults(small, seed)}\n{steps}"
        self.checked = counted
        return text


def main(first, count):
    failed = 0
    with tempfile.TemporaryDirectory() as folder, Judge(os.path.realpath(folder)) as judge:
        for seed in range(first, first + count):
            if text := judge.failure(seed):
                failed += 1
                print(text, flush=True)
    print(f"{failed} of {count} seeds failed; checked {dict(judge.checked)}")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
