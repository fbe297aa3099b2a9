"""A folder in which a test runs real programs under the DaYu installed at DAYU_PREFIX."""

import itertools
import json
import os
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing
from pathlib import Path

from findings import Report

SOURCE = Path(__file__).resolve().parents[2]
PREFIX = Path(os.environ.get("DAYU_PREFIX", SOURCE / "build/prefix"))
LIBRARIES = Path(sys.prefix)


class Sandbox:
    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.trace = self.folder / "trace"
        self.numbers = itertools.count()

    def __truediv__(self, name):
        return self.folder / name

    def environment(self, task=None, **variables):
        """With `task`, the variables that trace a program without the launcher."""
        clean = {key: value for key, value in os.environ.items() if not key.startswith(("DAYU_", "HDF5_"))}
        clean["PATH"] = os.pathsep.join([str(PREFIX / "bin"), str(LIBRARIES / "bin"), clean["PATH"]])
        clean["OPENBLAS_NUM_THREADS"] = "1"
        if task is not None:
            clean |= {
                "HDF5_VOL_CONNECTOR": "dayu",
                "HDF5_PLUGIN_PATH": str(PREFIX / "lib/dayu/plugin"),
                "DAYU_DIR": str(self.trace),
                "DAYU_TASK": task,
            }
        return clean | {key: str(value) for key, value in variables.items()}

    def command(self, program, *arguments):
        """A list is a command. A string is Python, with h5py, np, os, sys and a seeded rng at hand."""
        if isinstance(program, str):
            number = next(self.numbers)
            script = self.folder / f"script{number}.py"
            header = f"import os, sys, h5py, numpy as np\nrng = np.random.default_rng({number})\n"
            script.write_text(header + textwrap.dedent(program))
            program = [sys.executable, script]
        return [str(word) for word in (*program, *arguments)]

    def run(self, program, *arguments, task=None, status=0, **variables):
        done = subprocess.run(
            self.command(program, *arguments),
            cwd=self.folder,
            env=self.environment(task, **variables),
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=300,
        )
        assert status in (None, done.returncode), f"status {done.returncode}\n{done.stderr[-3000:]}"
        return done

    def traced(self, task, program, *arguments, **options):
        return self.run(program, *arguments, task=task, **options)

    def launched(self, task, program, *arguments, flags=(), **options):
        launcher = ["dayu-run", "--dir", self.trace, "--task", task, *flags, "--"]
        return self.run(launcher + self.command(program, *arguments), **options)

    def compile(self, source, *flags, libraries=LIBRARIES, compiler="cc"):
        """Builds a C file of the source tree against HDF5, and returns the program."""
        program = self.folder / Path(source).stem
        paths = [f"-I{libraries}/include", f"-L{libraries}/lib", f"-Wl,-rpath,{libraries}/lib"]
        self.run([compiler, "-O1", SOURCE / source, "-o", program, *paths, "-lhdf5", *flags])
        return program

    def analyze(self, *arguments, **options):
        return self.run(["dayu-analyze"], *arguments, **options)

    def report(self, *flags):
        return Report(json.loads(self.analyze("report", self.trace, "--format", "json", *flags).stdout))

    def requests(self):
        lines = self.analyze("io", self.trace, "--format", "jsonl").stdout.splitlines()
        return [json.loads(line) for line in lines]

    def query(self, sql, *parameters):
        """The rows that `sql` gives in each SQLite file of the trace."""
        rows = []
        for path in sorted(self.trace.rglob("*.sqlite")):
            with closing(sqlite3.connect(path)) as database:
                rows += database.execute(sql, parameters).fetchall()
        return rows
