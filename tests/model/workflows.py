"""Seeded random workflows, and smaller ones that fail alike."""

import random

from truth import COLUMNS, PROGRAMS, Impossible, Truth

PATHS = ["a.h5", "b.h5", "c.h5", "d.h5", "e.h5"]
NAMES = ["x", "y", "z"]
WEIGHTS = {
    "read": 22, "create": 9, "gather": 14, "cp": 10, "copy_object": 5, "overwrite": 5, "append": 4,
    "resize": 4, "virtual": 5, "delete": 4, "rename": 2, "hard_link": 2, "external_link": 3, "truncate": 2,
    "slurp": 2, "mv": 3, "rm": 4, "ln": 1, "touch": 1, "pipe": 2, "measure": 2,
}  # fmt: skip


def propose(rng, truth, kind):
    """An action of that kind, which may well be impossible."""
    known = [(path, name) for path, file in truth.files.items() for name in file.links]

    def old():
        # What was made last is likeliest, so that copies get readers.
        return rng.choice(known[-2:] if rng.random() < 0.5 else known) if known else new()

    def new():
        return rng.choice(PATHS), rng.choice(NAMES)

    def several():
        return tuple(dict.fromkeys(old() for _ in range(rng.randint(1, 3))))

    salt, start, flag = rng.randrange(10**9), rng.randrange(4), rng.random() < 0.6
    part = (start, start + rng.randint(1, 4), rng.randint(1, 2), rng.randint(1, COLUMNS))
    arguments = {
        "read": lambda: (old(), *((0, None, 1, COLUMNS) if flag else part)),
        "create": lambda: (new(), rng.randint(3, 8), flag, salt if rng.random() < 0.85 else None),
        "gather": lambda: (several(), new(), flag, rng.choice([None] * 5 + [("one", salt), ("all", salt)])),
        "copy_object": lambda: (old(), new()),
        "overwrite": lambda: (old(), *((0, truth.rows(truth.find(old()))) if flag else part[:2]), salt),
        "append": lambda: (old(), rng.randint(1, 4), salt),
        "resize": lambda: (old(), rng.randrange(10)),
        "virtual": lambda: (several(), new()),
        "external_link": lambda: (old(), new()),
        **dict.fromkeys(["delete", "measure"], lambda: (old(),)),
        **dict.fromkeys(["rename", "hard_link"], lambda: (old(), new()[1])),
        **dict.fromkeys(["cp", "pipe", "mv", "ln"], lambda: (old()[0], new()[0])),
        **dict.fromkeys(["truncate", "slurp", "rm", "touch"], lambda: (old()[0],)),
    }
    return kind, *arguments[kind]()


def truth_of(workflow):
    """None if the workflow is impossible."""
    try:
        return Truth().run(workflow)
    except Impossible:
        return None


def generate(seed):
    rng = random.Random(seed)
    workflow, truth = [], Truth()
    for number in range(rng.randint(4, 9)):
        workflow.append([])
        truth.step, wanted = number, rng.choice([1, 1, 1, 2, 3]) + (number == 0)
        while len(workflow[-1]) < wanted:
            kind = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))[0] if truth.contents() else "create"
            if kind in PROGRAMS and (workflow[-1] or number == 0):
                continue
            try:
                action = propose(rng, truth, "create" if number == 0 else kind)
                truth.apply(action)
                workflow[-1].append(action)
                wanted = 1 if kind in PROGRAMS else wanted
            except Impossible:
                truth = Truth().run(workflow)
    return workflow


def shrink(workflow, fails):
    """Drops actions for as long as `fails` holds of what is left."""
    for number, step in reversed(list(enumerate(workflow))):
        for place in range(len(step)):
            smaller = [*workflow[:number], step[:place] + step[place + 1 :], *workflow[number + 1 :]]
            smaller = [actions for actions in smaller if actions]
            if smaller and truth_of(smaller) and fails(smaller):
                return shrink(smaller, fails)
    return workflow
