"""Two processes take turns at random with a few files, and print all that they can see.

Usage: two_processes.py SEED STEPS
"""

import hashlib
import multiprocessing
import os
import re
import sys
import time
from pathlib import Path

import h5py
import numpy as np

FILES = ["a.h5", "b.h5"]
SHAPE = (24, 40)
LAYOUTS = {
    "packed": {"chunks": (8, 8), "compression": "gzip", "fletcher32": True},
    "growing": {"chunks": (12, 5), "compression": "lzf", "maxshape": (None, SHAPE[1])},
    "group/plain": {"chunks": (6, 40)},
    "whole": {},
}
OPTIONS = [{}] * 5 + [{"rdcc_nbytes": 600}, {"rdcc_nslots": 1}, {"swmr": True}]
SETTLING = 0.03  # a file that was just written is not tuned

held = []


def create(name, rng):
    with h5py.File(name, "w", libver=rng.choice(["earliest", "latest"])) as file:
        for path, layout in LAYOUTS.items():
            file.create_dataset(path, data=rng.integers(-99, 99, SHAPE), dtype=">i2", **layout)


def sample(dataset, rng):
    row, column = (int(rng.integers(length)) for length in SHAPE)
    selections = [np.s_[row], np.s_[:, column], np.s_[row::3, column::2], np.s_[[0, row + 1]], ...]
    values = dataset.astype(rng.choice([">i2", "f4", "i8"]))[selections[rng.integers(len(selections))]]
    digest = hashlib.sha1(values.tobytes()).hexdigest()[:8]
    return digest, dataset.id.get_access_plist().get_chunk_cache(), dataset.file.filename


def open_to_read(name, rng):
    return h5py.File(name, **OPTIONS[rng.integers(len(OPTIONS))])


def load_samples(name, rng):
    results, path = [], rng.choice(list(LAYOUTS))
    for _ in range(rng.integers(1, 6)):
        with open_to_read(name, rng) as file:
            results.append((sample(file[path], rng), file.id.get_access_plist().get_cache()))
    return results


def load_without_closing(name, rng):
    return [sample(h5py.File(name)["group"]["plain"], rng) for _ in range(3)]


def hold(name, rng):
    file = open_to_read(name, rng)
    if len(held) < 2:
        held.append([file, file["group"], file["packed"], file["packed"].attrs][rng.integers(4)])


def read_held(name, rng):
    datasets = (item["/packed"] if isinstance(item, h5py.Group) else item for item in held * 3)
    return [sample(dataset, rng) for dataset in datasets if isinstance(dataset, h5py.Dataset)]


def refresh(name, rng):
    with h5py.File(name) as file:
        dataset = file["growing"]
        before = sample(dataset, rng)
        dataset.refresh()
        return before, sample(dataset, rng)


def let_go(name, rng):
    held.clear()


def edit(name, rng):
    with h5py.File(name, "r+") as file:
        for path in LAYOUTS:
            file[path][rng.integers(SHAPE[0])] = rng.integers(99)


def edit_and_hide_it(name, rng):
    before = os.stat(name)
    edit(name, rng)
    os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))


def rename_over(name, rng):
    create("new.h5", rng)
    os.replace("new.h5", name)


def remove_and_create(name, rng):
    Path(name).unlink(missing_ok=True)
    if rng.random() < 0.8:
        create(name, rng)


def in_a_child(name, rng):
    action = rng.choice([edit, load_samples])
    if os.fork() == 0:
        print("child", outcome(action, name, rng), flush=True)
        os._exit(0)
    os.wait()


def pause(name, rng):
    time.sleep(SETTLING)


WEIGHTS = {
    load_samples: 30,
    load_without_closing: 5,
    hold: 4,
    read_held: 8,
    refresh: 2,
    let_go: 12,
    edit: 4,
    edit_and_hide_it: 2,
    create: 2,
    rename_over: 2,
    remove_and_create: 1,
    in_a_child: 2,
    pause: 8,
}


def outcome(action, name, rng):
    try:
        return action(name, rng)
    except Exception as error:
        return type(error).__name__, re.sub(r"0x[0-9a-f]+", "", str(error))


def open_descriptors():
    links = (Path("/proc/self/fd", number) for number in os.listdir("/proc/self/fd"))
    return sorted(
        link.readlink().name for link in links if link.is_symlink() and ".h5" in str(link.readlink())
    )


def step(seed, number):
    rng = np.random.default_rng([seed, number])
    weights = np.array(list(WEIGHTS.values()))
    action, name = rng.choice(list(WEIGHTS), p=weights / weights.sum()), str(rng.choice(FILES))
    result = outcome(action, name, rng)
    objects = h5py.h5f.get_obj_count(types=h5py.h5f.OBJ_ALL)
    print(number, action.__name__, name, result, objects, open_descriptors(), flush=True)


def main(seed, steps):
    rng = np.random.default_rng(seed)
    for name in FILES:
        create(name, rng)
    with multiprocessing.get_context("spawn").Pool(1) as other:
        for number in range(steps):
            if rng.random() < 0.5:
                step(seed, number)
            else:
                other.apply(step, (seed, number))
    for path in sorted(Path().glob("*.h5")):
        print(path, hashlib.sha1(path.read_bytes()).hexdigest())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
