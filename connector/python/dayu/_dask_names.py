"""What to call a Dask task, under any scheduler."""

from __future__ import annotations

from typing import Any

from dask.utils import key_split

_PLUMBING = {"dask", "distributed", "toolz", "tlz", "functools", "builtins", "_operator", "ray"}


def name_of(node: Any, key: Any) -> str:
    """The function's name. Where Dask has wrapped or fused it, the key still tells what it was."""
    function = getattr(node, "func", None)
    package = str(getattr(function, "__module__", "")).partition(".")[0]
    name = getattr(function, "__name__", "")
    if isinstance(name, str) and name.isidentifier() and package not in _PLUMBING:
        return name
    return str(key_split(key))
