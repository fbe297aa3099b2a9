"""Makes each Ray task a DaYu task, named after its function. Dask-on-Ray's tasks are covered too."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from ._library import tracing
from ._task import Task, as_task


def _as_dask_task(wrapper: Callable[..., Any]) -> Callable[..., Any]:
    """Dask-on-Ray runs every task through one remote function."""
    from ._dask_names import name_of

    @functools.wraps(wrapper)
    def run(node: Any, repack: Any, key: Any, *args: Any, **kwargs: Any) -> Any:
        with Task(name_of(node, key)):
            return wrapper(node, repack, key, *args, **kwargs)

    return run


def _as_ray_task(function: Callable[..., Any], descriptor: Any) -> Callable[..., Any]:
    name = descriptor.function_name.rpartition(".")[2]
    if name == "dask_task_wrapper":
        return _as_dask_task(function)
    if descriptor.class_name:
        name = f"{descriptor.class_name.rpartition('.')[2]}.{name}"
    # An actor's method sits behind a plain function, even if it is a coroutine.
    return as_task(name, function, like=getattr(function, "method", function))


def setup() -> None:
    """For `ray.init(runtime_env={"worker_process_setup_hook": "dayu.ray.setup"})`.

    Does nothing in a worker that is not traced. Ray has no public hook around a task, so this wraps
    the functions where the worker looks them up.
    """
    from ray._private.function_manager import FunctionActorManager

    manager: Any = FunctionActorManager
    original = manager.get_execution_info
    if not tracing() or original.__module__ == __name__:
        return

    def get_execution_info(self: Any, job: Any, descriptor: Any) -> Any:
        info = original(self, job, descriptor)
        return info._replace(function=_as_ray_task(info.function, descriptor))

    manager.get_execution_info = get_execution_info
