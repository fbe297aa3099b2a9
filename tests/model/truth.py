"""What a workflow does to its files, element by element, and so what a true report says of it.

A workflow is a list of steps, a step a list of actions, and an action a tuple: the name of a method of
Truth, then its arguments. actions.py has the real thing under the same names. A place is (path, name).
"""

from dataclasses import dataclass, field

import numpy as np

COLUMNS = 3
NOBODY = -1
PROGRAMS = {"cp", "mv", "ln", "rm", "touch"}  # each such action is a step by itself


class Impossible(Exception):
    """The action would fail, or HDF5 does not say what it would give."""


def require(condition):
    if not condition:
        raise Impossible


def fresh_values(salt, rows):
    return np.random.default_rng(salt).random((rows, COLUMNS))


@dataclass(eq=False)
class File:
    paths: set
    maker: int
    links: dict = field(default_factory=dict)  # by name: an Array, a View, or the place that it leads to


@dataclass(eq=False)
class Array:
    file: File
    maker: int
    values: np.ndarray
    writers: np.ndarray  # the step that last wrote or copied each element
    resizable: bool
    names: set = field(default_factory=set)


@dataclass(eq=False)
class View:
    file: File
    maker: int
    parts: list  # (place, rows)
    names: set = field(default_factory=set)


@dataclass(eq=False)
class Output:
    """All that one step wrote to one array."""

    copied_from: set = field(default_factory=set)  # arrays and views, of which it is an unchanged copy
    action: int = 0  # the place in its step of the first that wrote
    elements: int = 0
    read: int = 0  # elements, by other steps, as often as they were read
    unread: int = 0  # elements that were replaced before another step read them
    seen: set = field(default_factory=set)  # the elements that it holds and that another step read


class Truth:
    def __init__(self):
        self.files = {}  # by path
        self.step = self.action = 0
        self.reads = []  # the values that each reading action gets
        self.edges = set()  # (writer, reader), which the report must have
        self.weak_edges = set()  # which it may have: the reader got only fill values or a shape
        self.outputs = {}  # by (step, array)
        self.got = {}  # the arrays that were read, by (step, action)
        self.missed = set()  # the steps that got fill values for a view's missing source

    def run(self, workflow):
        for self.step, actions in enumerate(workflow):
            for self.action, action in enumerate(actions):
                self.apply(action)
        return self

    def apply(self, action):
        """An impossible action may leave the model half changed."""
        getattr(self, action[0])(*action[1:])

    def find(self, place, depth=0):
        """The array or view behind a place, or None."""
        require(depth < 4)
        path, name = place
        found = self.files[path].links.get(name) if path in self.files else None
        return self.find(found, depth + 1) if isinstance(found, tuple) else found

    def array(self, place):
        found = self.find(place)
        require(isinstance(found, Array))
        return found

    def file(self, path):
        require(path in self.files)
        return self.files[path]

    def add(self, place, thing):
        path, name = place
        file = self.files.setdefault(path, File({path}, self.step))
        require(name not in file.links)
        file.links[name] = thing
        if not isinstance(thing, tuple):
            thing.file = file
            thing.names.add(name)
        return thing

    def add_array(self, place, rows, resizable):
        shape = (rows, COLUMNS)
        return self.add(place, Array(None, self.step, np.zeros(shape), np.full(shape, NOBODY), resizable))

    def elements(self, array, where):
        return np.arange(array.values.size).reshape(array.values.shape)[where].ravel().tolist()

    def lose(self, array, where):
        for element in self.elements(array, where):
            output = self.outputs.get((array.writers.flat[element], array))
            if output:
                output.unread += element not in output.seen
                output.seen.discard(element)

    def put(self, array, where, values, copied_from=()):
        self.lose(array, where)
        array.values[where], array.writers[where] = values, self.step
        output = self.outputs.setdefault((self.step, array), Output(action=self.action))
        output.copied_from |= set(copied_from)
        output.elements += array.values[where].size

    def get(self, thing, where=..., outer=()):
        if isinstance(thing, View):
            return self.get_through(thing, where, outer)
        self.weak_edges.add((thing.maker, self.step))
        self.got.setdefault((self.step, self.action), set()).add(thing)
        for element in self.elements(thing, where):
            writer = int(thing.writers.flat[element])
            if writer not in (NOBODY, self.step):
                is_fill = thing.values.flat[element] == 0
                (self.weak_edges if is_fill else self.edges).add((writer, self.step))
                self.outputs[writer, thing].seen.add(element)
                self.outputs[writer, thing].read += 1
        return thing.values[where].copy()

    def get_through(self, view, where, outer):
        require(len(outer) < 3 and view not in outer)
        self.edges.add((view.maker, self.step))
        wanted = np.zeros((self.rows(view), COLUMNS), bool)
        wanted[where] = True
        values, start = np.zeros(wanted.shape), 0
        for place, rows in view.parts:
            source, part = self.find(place), wanted[start : start + rows]
            require(source is None or self.rows(source) >= rows)
            if part.any() and source is None:
                self.missed.add(self.step)
            elif part.any():
                mask = np.zeros((self.rows(source), COLUMNS), bool)
                mask[:rows] = part
                values[start : start + rows][part] = self.get(source, mask, (*outer, view))
            start += rows
        return values[where]

    def rows(self, thing):
        require(thing is not None)
        return sum(rows for _, rows in thing.parts) if isinstance(thing, View) else len(thing.values)

    def duplicate(self, thing, place):
        if isinstance(thing, View):
            self.weak_edges.add((thing.maker, self.step))
            return self.add(place, View(None, self.step, thing.parts))
        copy = self.add_array(place, self.rows(thing), thing.resizable)
        self.put(copy, ..., self.get(thing), [thing])
        return copy

    def things(self, file):
        return list(dict.fromkeys(link for link in file.links.values() if not isinstance(link, tuple)))

    def contents(self, kinds=Array):
        """Every array that is left, by place."""
        return {
            (path, name): link
            for path, file in self.files.items()
            for name, link in file.links.items()
            if isinstance(link, kinds)
        }

    # The actions.

    def truncate(self, path):
        file = self.files.get(path)
        shared = {other for other, each in self.files.items() if each is file} | {path}
        self.files.update(dict.fromkeys(shared, File(set(shared), self.step)))

    def create(self, place, rows, resizable, salt):
        array = self.add_array(place, rows, resizable)
        if salt is not None:
            self.put(array, ..., fresh_values(salt, rows))

    def overwrite(self, place, start, stop, salt):
        array = self.array(place)
        require(start < stop <= self.rows(array))
        self.put(array, slice(start, stop), fresh_values(salt, stop - start))

    def resize(self, place, rows):
        array = self.array(place)
        require(array.resizable)
        self.lose(array, slice(rows, None))
        more = ((0, max(rows - self.rows(array), 0)), (0, 0))
        array.values = np.pad(array.values[:rows], more)
        array.writers = np.pad(array.writers[:rows], more, constant_values=NOBODY)

    def append(self, place, rows, salt):
        start = self.rows(self.array(place))
        self.resize(place, start + rows)
        self.overwrite(place, start, start + rows, salt)

    def read(self, place, start, stop, stride, columns):
        thing = self.find(place)
        require(start < min(stop or np.inf, self.rows(thing)))
        self.reads.append(self.get(thing, (slice(start, stop, stride), slice(columns))))

    def measure(self, place):
        self.reads.append(np.array(self.rows(self.find(place))))

    def gather(self, sources, place, resizable, change):
        """`change`: None, or what is added to "one" value or to "all" of them."""
        things = [self.find(source) for source in sources]
        require(all(self.rows(thing) for thing in things))
        values = np.concatenate([self.get(thing) for thing in things])
        if change:
            values[(-1, -1) if change[0] == "one" else ...] += change[1]
        self.put(self.add_array(place, len(values), resizable), ..., values, () if change else things)

    def copy_object(self, source, place):
        thing = self.find(source)
        require(thing is not None and thing is self.file(source[0]).links[source[1]])
        self.duplicate(thing, place)

    def virtual(self, sources, place):
        parts = [(source, self.rows(self.find(source))) for source in sources]
        require(all(rows for _, rows in parts) and place[0] not in [path for path, _ in sources])
        self.add(place, View(None, self.step, parts))

    def hard_link(self, place, name):
        thing = self.file(place[0]).links.get(place[1])
        require(isinstance(thing, (Array, View)))
        self.add((place[0], name), thing)

    def external_link(self, source, place):
        require(source[0] != place[0] and self.find(source) is not None)
        self.add(place, source)

    def delete(self, place):
        require(self.file(place[0]).links.pop(place[1], None) is not None)

    def rename(self, place, name):
        links = self.file(place[0]).links
        require(place[1] in links and name not in links)
        self.add((place[0], name), links.pop(place[1]))

    def slurp(self, path):
        self.weak_edges.add((self.file(path).maker, self.step))
        for thing in self.things(self.file(path)):
            self.weak_edges.add((thing.maker, self.step))
            if isinstance(thing, Array):
                self.get(thing)

    def cp(self, source, path):
        original = self.file(source)
        require(original is not self.files.get(path))
        self.weak_edges.add((original.maker, self.step))
        self.truncate(path)
        copies = {}
        for name, link in original.links.items():
            if isinstance(link, tuple) or link in copies:
                self.add((path, name), copies.get(link, link))
            else:
                copies[link] = self.duplicate(link, (path, name))

    def pipe(self, source, path):
        """A copy that passes through the program."""
        self.cp(source, path)

    def mv(self, source, path):
        require(self.file(source) is not self.files.get(path))
        self.files[path] = self.files.pop(source)
        self.files[path].paths.add(path)

    def ln(self, source, path):
        require(path not in self.files)
        self.files[path] = self.file(source)
        self.files[path].paths.add(path)

    def rm(self, path):
        self.file(path)
        del self.files[path]

    def touch(self, path):
        self.file(path)
