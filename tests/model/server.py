"""A warm Python that forks a child for each step, since starting one costs more than a whole workflow.

Each request on standard input is (folder, steps), and each step (task, actions, the places of those
to do without). The answer has a list for each step: what its actions read, or an error's text, and when.
"""

import gc
import os
import pickle
import subprocess
import sys

import actions
from truth import PROGRAMS


def warm_up():
    """Does once what h5py and NumPy put off until it is needed, and leaves no trace."""
    actions.fresh_values(0, 1)
    gc.freeze()


def do_step(task, step, without):
    os.environ["DAYU_TASK"] = task
    try:
        return [(actions.stand_in if n in without else actions.perform)(each) for n, each in enumerate(step)]
    except Exception as error:
        return [(f"{task}: {error!r}", 0)]
    finally:
        actions.end_step()


def in_child(step):
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        with open(writing, "wb") as answer:
            pickle.dump(do_step(*step), answer)
        os._exit(0)
    os.close(writing)
    with open(reading, "rb") as answer:
        results = answer.read()
    return [(f"{step[0]} crashed", 0)] if os.waitpid(child, 0)[1] else pickle.loads(results)


def run_step(task, step, without):
    if step[0][0] not in PROGRAMS or without:
        # Only a trace needs a process for each step.
        return in_child((task, step, without)) if "DAYU_DIR" in os.environ else do_step(task, step, without)
    done = subprocess.run(step[0], env=os.environ | {"DAYU_TASK": task}, capture_output=True)
    return [(f"{task}: {done.stderr}" if done.returncode else None, 0)]


if __name__ == "__main__":
    warm_up()
    while sys.stdin.buffer.peek(1):
        folder, steps = pickle.load(sys.stdin.buffer)
        os.chdir(folder)
        pickle.dump([run_step(*step) for step in steps], sys.stdout.buffer)
        sys.stdout.buffer.flush()
