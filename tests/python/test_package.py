"""The dayu package: declared tasks, and those of Dask and Ray."""

from collections import defaultdict
from pathlib import Path

import pytest
from isolated import RAY_OPTIONS, isolated
from sandbox import PREFIX

PACKAGE = PREFIX / "lib/dayu/python"


def files_by_task(box):
    """For each task's name, the sorted lists of the files that its tasks opened."""
    opened = defaultdict(set)
    for name, key, path in box.query("SELECT name, key, path FROM file JOIN task ON task.id = file.task"):
        if Path(path).is_relative_to(box.folder):
            opened[name, key].add(str(Path(path).relative_to(box.folder)))
    stages = defaultdict(list)
    for (name, _), paths in opened.items():
        stages[name].append(sorted(paths))
    return {name: sorted(tasks) for name, tasks in stages.items()}


DECLARED = """
    import asyncio, dayu

    def touch(name):
        h5py.File(name, "w").close()

    @dayu.task
    def step(name):
        touch(name)
        return name

    @dayu.task("stream")
    def generate():
        yield touch("g1")
        yield touch("g2")

    @dayu.task()
    async def fetch(name):
        await asyncio.sleep(0)
        touch(name)

    async def both():
        await asyncio.gather(fetch("f1"), fetch("f2"))

    with dayu.task("outer"):
        assert step("s1") == "s1" and step.__name__ == "step"
        touch("o")
    try:
        step("absent/s")
    except OSError:
        for _ in generate():
            touch("m")
    asyncio.run(both())
    print(dayu.tracing())
"""


def test_declared_tasks_with_the_variables_alone(box):
    assert box.traced("main", DECLARED, PYTHONPATH=PACKAGE).stdout == "True\n"
    assert files_by_task(box) == {
        "main": [["m"]],
        "outer": [["o"]],
        "step": [["s1"]],
        "stream": [["g1", "g2"]],
        "fetch": [["f1"], ["f2"]],
    }


def test_harmless_when_nothing_traces(box):
    assert box.run(DECLARED, PYTHONPATH=PACKAGE).stdout == "False\n"
    assert not (box / "dayu-trace").exists()


def test_dask_tasks_that_share_a_worker_and_zarrs_threads(box):
    code = """
        import threading, dask.array, dayu.dask, zarr
        from distributed import Client
        together = threading.Barrier(2)

        def save(name):
            sys.modules["__main__"].together.wait()
            zarr.create_array(name, shape=(2,), chunks=(1,), dtype="f4")[:] = 1

        def keep(block, block_id=None):
            open(f"block{block_id[0]}", "w").close()
            return block

        options = dict(host="127.0.0.1", dashboard_address=None, protocol="tcp")
        with Client(processes=False, n_workers=1, threads_per_worker=2, **options) as client:
            client.register_plugin(dayu.dask.Plugin())
            client.gather(client.map(save, ["a", "b"]))
            dask.array.ones(2, chunks=1).persist().map_blocks(keep, meta=np.ones(0)).compute()
    """
    box.launched("driver", code)
    tasks = files_by_task(box)
    assert [{path[0] for path in paths} for paths in tasks.pop("save")] == [{"a"}, {"b"}]
    assert tasks == {"keep": [["block0"], ["block1"]]}


@pytest.mark.long
def test_ray_tasks_actors_and_dask_on_ray(box):
    code = f"""
        import dask, ray
        from ray.util.dask import ray_dask_get
        hook = dict(worker_process_setup_hook="dayu.ray.setup")
        ray.init(num_cpus=1, object_store_memory=80 << 20, runtime_env=hook, **{RAY_OPTIONS})
        folder = os.getcwd()

        def save(name):
            open(os.path.join(folder, name), "w").close()

        @ray.remote(num_cpus=0)
        class Writer:
            async def put(self, name):
                save(name)

        def store(name):
            save(name)

        ray.get([ray.remote(save).remote(name) for name in "ab"] + [Writer.remote().put.remote("c")])
        dask.compute([dask.delayed(store)(name) for name in "de"], scheduler=ray_dask_get)
    """
    launcher = ["dayu-run", "--dir", box.trace, "--task", "driver"]
    box.run(isolated(box, launcher + box.command(code)))
    report = box.report()
    assert [len(report.tasks(name)) for name in ("save", "Writer.put", "store")] == [2, 1, 2]
    assert not report["findings"]
