"""The actions of truth.py that are no programs, on real files. Those that read return what they got."""

import os
import time
from contextlib import suppress

import h5py
import numpy as np
from truth import COLUMNS, fresh_values

opened_at = 0
views = set()  # the places that stand_in has filled in this step
scaffolds = []  # the views that the step itself would have made, which only lead stand_in to the sources


def open_file(*arguments):
    global opened_at
    opened_at = time.time_ns()
    return h5py.File(*arguments)


def perform(action):
    """Returns what it read, and a moment that tells which step it was part of if its task is cut."""
    global opened_at
    opened_at = time.time_ns()
    return globals()[action[0]](*action[1:]), opened_at


def add_array(place, shape, resizable, values):
    layout = {"maxshape": (None, COLUMNS), "chunks": (2, COLUMNS)} if resizable else {}
    with open_file(place[0], "a") as file:
        file.create_dataset(place[1], shape, "f8", values, **layout)


def truncate(path):
    open_file(path, "w").close()


def create(place, rows, resizable, salt):
    add_array(place, (rows, COLUMNS), resizable, None if salt is None else fresh_values(salt, rows))


def overwrite(place, start, stop, salt):
    with open_file(place[0], "r+") as file:
        file[place[1]][start:stop] = fresh_values(salt, stop - start)


def resize(place, rows):
    with open_file(place[0], "r+") as file:
        array = file[place[1]]
        if not array.is_virtual or len(array) != rows:
            array.resize(rows, axis=0)


def append(place, rows, salt):
    with open_file(place[0], "r+") as file:
        array = file[place[1]]
        array.resize(len(array) + rows, axis=0)
        array[-rows:] = fresh_values(salt, rows)


def read(place, start=0, stop=None, stride=1, columns=COLUMNS):
    with open_file(place[0]) as file:
        return file[place[1]][start:stop:stride, :columns]


def gather(sources, place, resizable, change):
    values = np.concatenate([read(source) for source in sources])
    if change:
        values[(-1, -1) if change[0] == "one" else ...] += change[1]
    add_array(place, values.shape, resizable, values)


def copy_object(source, place):
    with open_file(place[0], "a") as file, open_file(source[0]) as original:
        original.copy(source[1], file, place[1])


def count_rows(place):
    with open_file(place[0]) as file:
        return len(file[place[1]])


def measure(place):
    return np.array(count_rows(place))


def virtual(sources, place):
    lengths = [count_rows(source) for source in sources]
    layout = h5py.VirtualLayout((sum(lengths), COLUMNS), "f8")
    for source, start, rows in zip(sources, np.cumsum([0, *lengths]), lengths, strict=False):
        # Within its own file, a view goes on working when the file is renamed.
        path = "." if os.path.exists(place[0]) and os.path.samefile(source[0], place[0]) else source[0]
        if rows:
            layout[start : start + rows] = h5py.VirtualSource(path, source[1], (rows + 1, COLUMNS))[:rows]
    with open_file(place[0], "a") as file:
        file.create_virtual_dataset(place[1], layout, fillvalue=0)


def hard_link(place, name):
    with open_file(place[0], "r+") as file:
        file[name] = file[place[1]]


def external_link(source, place):
    with open_file(place[0], "a") as file:
        file[place[1]] = h5py.ExternalLink(*source)


def delete(place):
    with open_file(place[0], "r+") as file:
        del file[place[1]]


def rename(place, name):
    with open_file(place[0], "r+") as file:
        file.move(place[1], name)


def slurp(path):
    with open(path, "rb") as file:
        file.read()


def pipe(source, path):
    with open(source, "rb") as original, open(path, "wb") as file:
        file.write(original.read())


def arrays_behind(places):
    """A finding names these as sources, and not the links and views that led to them."""
    found = []
    for place in places:
        with open_file(place[0]) as file:
            link, thing = file.get(place[1], getlink=True), file.get(place[1])
            parts = thing.virtual_sources() if thing is not None and thing.is_virtual else []
        inner = [(place[0] if part.file_name == "." else part.file_name, part.dset_name) for part in parts]
        if isinstance(link, h5py.ExternalLink):
            inner = [(link.filename, link.path)]
        with suppress(OSError, KeyError):
            if inner and sum(map(count_rows, inner)) == count_rows(place):
                found += arrays_behind(inner)
                continue
        found.append(place)
    return found


def stand_in(action):
    """Does without a step that can go, as the advice says: its readers get the sources through views."""
    kind, first, second = (*action, None)[:3]
    names_its_own = kind in ("rename", "hard_link", "delete") and first in views
    if kind in ("read", "measure", "truncate") or names_its_own:
        views.add((first[0], second))
        return perform(action)
    if kind == "virtual":
        perform(action)
        scaffolds.append(second)
    elif kind in ("gather", "copy_object"):
        virtual(arrays_behind(first) if kind == "gather" else [first], second)
        views.add(second)
    elif kind in ("cp", "pipe"):
        truncate(second)
        with open_file(first) as file:
            names = [name for name in file if file.get(name) is not None]
        for name in names:
            virtual([(first, name)], (second, name))
            views.add((second, name))
    return None, 0


def end_step():
    views.clear()
    while scaffolds:
        with suppress(KeyError):
            delete(scaffolds.pop())
