"""Runs a workflow under DaYu, and holds the report to the truth.

    python tests/model/judge.py FIRST_SEED COUNT

prints each seed that fails, shrunk, and then how much was checked.
"""

import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from truth import Truth
from workflows import generate, shrink

PREFIX = Path(os.environ.get("DAYU_PREFIX", Path(__file__).resolve().parents[2] / "build/prefix"))
LOW_THRESHOLDS = ["--set", "unused-output.min-bytes=1", "--set", "redundant.min-bytes=1"]
ELEMENT_BYTES = 8


class Server:
    def __init__(self, setup):
        script = f'{setup}; exec "$0" "$1"'
        clean = {key: value for key, value in os.environ.items() if not key.startswith(("DAYU_", "HDF5_"))}
        command = ["sh", "-c", script, sys.executable, Path(__file__).with_name("server.py")]
        clean |= {"PATH": f"{PREFIX}/bin:{clean['PATH']}", "OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=clean)

    def run(self, folder, workflow, without=()):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        steps = [(f"s{number}", step, number in without) for number, step in enumerate(workflow)]
        pickle.dump((str(folder), steps), self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)


def step_of(task):
    return int(task[1:].partition("#")[0])


def same(got, expected):
    return len(got) == len(expected) and all(map(np.array_equal, got, expected))


def is_named(thing, item):
    return Path(item["file"]).name in thing.file.paths and (item["dataset"] or "")[1:] in thing.names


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


def is_true(truth, finding):
    named = outputs_named(truth, finding)
    if finding["rule"] == "unused-output":
        gone = finding["reason"] == "destroyed"
        unread = sum(unread_bytes(truth, *each, gone) for outputs in named for each in outputs)
        return all(named) and unread >= finding["bytes"]
    if finding["rule"].startswith("redundant-"):
        return all(any(output.copied_from for _, _, output in outputs) for outputs in named)
    assert finding["rule"] == "missing-source", f"the model does not know {finding['rule']}"
    return set(map(step_of, finding["tasks"])) <= truth.missed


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
        assert same(self.traced[seed % 2].run(self.folder / "run", workflow), truth.reads), (
            "the model is wrong"
        )
        keep = ["--keep", self.folder / "run/e.h5"] if seed % 5 == 0 else []
        command = [PREFIX / "bin/dayu-analyze", "report", self.folder / "trace", "--format", "json"]
        return json.loads(
            subprocess.run([*command, *LOW_THRESHOLDS, *keep], capture_output=True, check=True).stdout
        )

    def can_go(self, workflow, truth, steps):
        """Whether all that is read, and all that the other steps leave, is the same without `steps`."""
        left = {
            place: array
            for place, array in truth.contents().items()
            if len(array.values)
            and (
                array.maker not in steps
                or any(truth.outputs.get((step, array)) and truth.outputs[step, array].read for step in steps)
            )
        }
        final = [[("read", place) for place in left]]
        got = self.untraced.run(self.folder / "rerun", workflow + final, without=steps)
        return same(got, truth.reads + [array.values for array in left.values()])

    def faults(self, workflow, seed):
        """What is wrong with the report, as (kind, detail)."""
        truth = Truth().run(workflow)
        report = self.report(workflow, truth, seed)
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
        removable = {step_of(task) for each in sure if each.get("removable") for task in each["tasks"]}
        for steps in {frozenset([step]) for step in removable} | (
            {frozenset(removable)} if removable else set()
        ):
            if not self.can_go(workflow, truth, steps):
                faults.append(("needed step", sorted(steps)))
        self.checked.update({"edges": len(needed), "removable steps": len(removable)})
        self.checked.update(each["rule"] for each in sure)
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
