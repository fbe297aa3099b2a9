"""Questions that tests ask of a JSON report. Tasks go by name, and objects by "file.h5:/dataset"."""

from pathlib import Path


def label(item):
    name = Path(item["file"]).name
    return name if item["dataset"] is None else f"{name}:{item['dataset']}"


class Report(dict):
    def __init__(self, fields):
        super().__init__(fields)
        self.stage_of = {task["id"]: task["name"] for task in self["tasks"]}
        self.edges = {
            (self.stage_of[edge["from"]], self.stage_of[edge["to"]]) for edge in self["dependencies"]
        }

    def tasks(self, name):
        return [task for task in self["tasks"] if task["name"] == name]

    def total(self, field, task, subject):
        mine = (access for access in self["accesses"] if self.stage_of[access["task"]] == task)
        return sum(access[field] for access in mine if label(access) == subject)

    def findings(self, rule, **fields):
        wanted = {"rule": rule, **fields}.items()
        return [finding for finding in self["findings"] if wanted <= finding.items()]

    def subjects(self, rule, **fields):
        return {label(item) for finding in self.findings(rule, **fields) for item in finding["objects"]}

    def verdicts(self, rule):
        """Maps each object of the rule's findings to "severity confidence"."""
        return {
            label(item): f"{finding['severity']} {finding['confidence']}"
            for finding in self.findings(rule)
            for item in finding["objects"]
        }
