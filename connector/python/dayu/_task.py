"""Tasks belong to a context, as in `contextvars`; the recorder knows only threads."""

from __future__ import annotations

import functools
import inspect
import types
from collections.abc import Callable, Generator
from contextvars import ContextVar
from typing import Any, TypeVar, cast, overload

from ._library import library
from ._threads import current_key, follow_into_threads, working_for

Function = TypeVar("Function", bound=Callable[..., Any])

# The keys to go back to as blocks end. They are not kept in a Task, which threads may share.
_entered: ContextVar[tuple[bytes | None, ...]] = ContextVar("dayu_entered", default=())


def _begin(name: str) -> bytes | None:
    """Begins a task in this thread, and returns its key."""
    recorder = library()
    if recorder is None:
        return None
    follow_into_threads()
    try:
        encoded = name.encode(errors="surrogateescape")  # as from sys.argv or os.listdir()
    except UnicodeEncodeError:
        encoded = name.encode(errors="backslashreplace")
    recorder.dayu_task_begin(encoded)
    return cast("bytes | None", recorder.dayu_task_current())


def _end() -> None:
    recorder = library()
    if recorder is not None:
        recorder.dayu_task_end()


def _in_steps(name: str, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
    """Drives a generator or coroutine as one task, to which the thread belongs only while it runs."""
    key = _begin(name)
    _end()
    resume: Callable[[Any], Any] = steps.send
    value: Any = None
    while True:
        try:
            with working_for(key):
                request = resume(value)
        except StopIteration as stop:
            return stop.value
        try:
            resume, value = steps.send, (yield request)
        except BaseException as error:
            resume, value = steps.throw, error


@types.coroutine
def _awaited_in_steps(name: str, coroutine: Any) -> Generator[Any, Any, Any]:
    return (yield from _in_steps(name, coroutine))


class Task:
    """What `task()` returns. Each `with` block, and each call of a decorated function, is a new task."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name

    def __enter__(self) -> Task:
        if self.name is None:
            raise TypeError('a block needs a name: with dayu.task("name")')
        _entered.set((*_entered.get(), current_key.get()))
        current_key.set(_begin(self.name))
        return self

    def __exit__(self, *error: object) -> None:
        entered = _entered.get()
        if entered:
            _entered.set(entered[:-1])
            current_key.set(entered[-1])
        _end()

    def __call__(self, function: Function) -> Function:
        name = self.name or str(getattr(function, "__name__", type(function).__name__))
        return as_task(name, function, like=function)


def as_task(name: str, function: Function, like: Callable[..., Any]) -> Function:
    """Wraps `function` in the kind of function that `like` is: plain, generator or coroutine."""

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await _awaited_in_steps(name, function(*args, **kwargs))

    def generator(*args: Any, **kwargs: Any) -> Any:
        return (yield from _in_steps(name, function(*args, **kwargs)))

    def plain(*args: Any, **kwargs: Any) -> Any:
        with Task(name):
            return function(*args, **kwargs)

    wrapper: Callable[..., Any] = plain
    if inspect.iscoroutinefunction(like):
        wrapper = coroutine
    elif inspect.isgeneratorfunction(like):
        wrapper = generator
    return cast(Function, functools.wraps(function)(wrapper))


@overload
def task(name: str | None = None) -> Task: ...
@overload
def task(name: Function) -> Function: ...
def task(name: str | Callable[..., Any] | None = None) -> Any:
    """Makes a task of a `with` block, or of each call of a function.

        with dayu.task("simulate"): ...

        @dayu.task                   # named after the function
        def simulate(): ...

    Tasks nest, each thread has its own, and tasks with one name form a stage.
    """
    if callable(name):
        return Task()(name)
    return Task(None if name is None else str(name))
