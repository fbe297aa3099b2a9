"""The rule serial-writer, and the Gray-Scott example, whose four methods it tells apart."""

import pytest
from isolated import isolated
from sandbox import SOURCE

POOL = """
    import fcntl, multiprocessing, time

    def work(number):
        with h5py.File("in.h5") as f:
            block = f["x"][number] + 1
        ready.wait()
        if sys.argv[1] == "lock":
            with open("lock", "a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                with h5py.File("out.h5", "a") as f:
                    f[f"x{number}"] = block
                    time.sleep(0.05)
        elif sys.argv[1] == "apart":
            with h5py.File(f"out{number}.h5", "w") as f:
                f["x"] = block
        else:
            return block

    with h5py.File("in.h5", "w") as f:
        f.create_dataset("x", (3, 1 << 18), "f8")
    ready = multiprocessing.Barrier(3)
    with multiprocessing.get_context("fork").Pool(3) as pool:
        blocks = pool.map(work, range(3), chunksize=1)
    if blocks[0] is not None:
        with h5py.File("out.h5", "w") as f:
            f["x"] = blocks if sys.argv[1] == "gather" else np.mean(blocks, axis=0)[::2]
"""


def bottlenecks(report):
    return {finding["bottleneck"] for finding in report.findings("serial-writer")}


@pytest.mark.parametrize(
    "how, expected", [("gather", {"process"}), ("lock", {"lock"}), ("apart", set()), ("reduce", set())]
)
def test_a_pool_of_processes(box, how, expected):
    box.traced("pool", POOL, how)
    assert bottlenecks(box.report()) == expected


def test_tasks_that_merely_follow_each_other(box):
    box.launched(
        "driver",
        """
        import dayu
        for number in range(4):
            with dayu.task("append"), h5py.File("out.h5", "a") as f:
                f[f"x{number}"] = rng.random(1 << 17)
        """,
    )
    assert not bottlenecks(box.report())


def gray_scott(box, method, ray):
    command = [SOURCE / "examples/gray-scott/run.sh", method, "--steps", "1"]
    box.trace = box / "dayu-trace"
    done = box.run(isolated(box, [*command, "--ray"]) if ray else command, SIZE=1024)
    assert done.stdout.splitlines()[-1].startswith("step0: ")
    return box.report()


@pytest.mark.parametrize(
    "method, ray",
    [("gather", False), ("netcdf", False), ("zarr", False), ("virtual", False), ("virtual", True)],
)
@pytest.mark.long
def test_gray_scott(box, method, ray):
    report = gray_scott(box, method, ray)
    assert bottlenecks(report) == {"gather": {"process"}, "netcdf": {"lock"}}.get(method, set())
    assert ("prepare", "load") in report.edges
    assert not report.findings("unused-output", severity="warning")
    assert not report.findings("missing-source")
    if method == "virtual":
        assert len(report.tasks("save_block")) == 16
        assert {("save_block", "summarise"), ("simulate", "summarise")} <= report.edges
    else:
        output = {"gather": "step0.h5:/v", "netcdf": "step0.nc:/v", "zarr": "step0.zarr:/v"}[method]
        assert report.total("bytes_read", "summarise", output) > 0
