"""Charges to a task what thread pools do on its behalf.

Zarr 3 hands a call to an event loop in another thread, which hands each file to a
`concurrent.futures` pool. asyncio carries the caller's context as far as the pool's door.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from ._library import library

current_key: ContextVar[bytes | None] = ContextVar("dayu_task", default=None)

_first_time = threading.Lock()


@contextmanager
def working_for(key: bytes | None) -> Iterator[None]:
    """The thread's I/O belongs to the task with this key meanwhile."""
    recorder = library()
    if recorder is None:
        yield
        return
    token = current_key.set(key)
    recorder.dayu_task_adopt(key)
    try:
        yield
    finally:
        recorder.dayu_task_end()
        current_key.reset(token)


def _run_for(key: bytes, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    with working_for(key):
        return function(*args, **kwargs)


def for_current_task(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, made to work for the caller's task wherever it is run."""
    key = current_key.get()
    return function if key is None else functools.partial(_run_for, key, function)


def follow_into_threads() -> None:
    """From now on, work that a task submits to any ThreadPoolExecutor stays that task's."""
    if not _first_time.acquire(blocking=False):
        return
    original: Callable[..., Future[Any]] = ThreadPoolExecutor.submit

    @functools.wraps(original)
    def submit(pool: ThreadPoolExecutor, function: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        return original(pool, for_current_task(function), *args, **kwargs)

    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign,assignment]
