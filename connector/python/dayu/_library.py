"""The functions of dayu/task.h, from the same libdayu.so that the tracers use."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterator

NAME = "libdayu.so"


def _candidates() -> Iterator[tuple[str, int]]:
    yield NAME, os.RTLD_NOLOAD
    # With the variables alone, a task may begin before HDF5 has loaded the plugin.
    if "dayu" in os.environ.get("HDF5_VOL_CONNECTOR", ""):
        for folder in filter(None, os.environ.get("HDF5_PLUGIN_PATH", "").split(":")):
            yield os.path.join(folder, "..", "..", NAME), 0
        yield NAME, 0


_loaded: ctypes.PyDLL | None = None
_sought_with: tuple[str | None, ...] | None = None


def library() -> ctypes.PyDLL | None:
    """The library, or None if this process is not traced."""
    global _loaded, _sought_with
    if _loaded is not None or os.name != "posix":
        return _loaded
    # A program may set the variables itself, after it has imported this package.
    variables = (os.environ.get("HDF5_VOL_CONNECTOR"), os.environ.get("HDF5_PLUGIN_PATH"))
    if variables == _sought_with:
        return None
    for path, mode in _candidates():
        try:
            # The calls are too short to be worth releasing the GIL.
            found = ctypes.PyDLL(path, mode)
        except OSError:
            continue
        found.dayu_task_current.restype = ctypes.c_char_p
        _loaded = found
        break
    _sought_with = variables
    return _loaded


def tracing() -> bool:
    """Whether DaYu is tracing this process."""
    return library() is not None
