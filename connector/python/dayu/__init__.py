"""Tells the DaYu I/O tracer where a program's tasks begin and end.

    with dayu.task("simulate"):
        ...

`dayu.dask` and `dayu.ray` do so for every task of those schedulers. When nothing is tracing, all of
this does nothing.
"""

from ._library import tracing
from ._task import Task, task

__all__ = ["Task", "task", "tracing"]
