"""Makes each task of Dask's distributed scheduler a DaYu task, named after its function."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from distributed import WorkerPlugin

from ._dask_names import name_of
from ._library import tracing
from ._task import Task
from ._threads import for_current_task


def _follow_into(executor: Any) -> None:
    original = executor.submit

    def submit(function: Any, /, *args: Any, **kwargs: Any) -> Any:
        return original(for_current_task(function), *args, **kwargs)

    executor.submit = submit


class Plugin(WorkerPlugin):  # type: ignore[misc,unused-ignore]
    """For `client.register_plugin(dayu.dask.Plugin())`. Does nothing in a worker that is not traced.

    Dask tells plugins of a task only in its event loop, not in the thread that runs it. So the task
    begins around the worker's `execute`, and follows the work into the worker's executors.
    """

    name = "dayu"
    idempotent = True

    def setup(self, worker: Any) -> None:
        if not tracing():
            return
        original = worker.execute

        async def execute(key: Any, **options: Any) -> Any:
            node = getattr(worker.state.tasks.get(key), "run_spec", None)
            return await Task(name_of(node, key))(original)(key, **options)

        worker.execute = execute
        # The standard library's pools are followed in any case.
        self._followed = {e for e in worker.executors.values() if not isinstance(e, ThreadPoolExecutor)}
        for executor in self._followed:
            _follow_into(executor)

    def teardown(self, worker: Any) -> None:
        vars(worker).pop("execute", None)
        for executor in vars(self).pop("_followed", ()):
            vars(executor).pop("submit", None)
