import pytest
from drawings import trace
from pages import Reports
from sandbox import SOURCE, Sandbox

# Two loops that take most of the run, and a step that fails.
SLOW = """
with dayu.task("make"):
    for name in "grid.h5", "mask.h5":
        with h5py.File(name, "w") as f:
            f["x"] = values(MIB)
with dayu.task("points"), h5py.File("grid.h5") as f:
    x = f["x"]
    total = sum(x[at] for at in range(60_000))  # one at a time
with dayu.task("bands"):
    for band in range(1000):
        with h5py.File("mask.h5") as f:
            f["x"][band * 128 : band * 128 + 128]
"""

LONG = "a_folder_with_a_long_name/" * 3 + "{}/" + "and_another_one_below_it/" * 3 + "fields.h5"

# More owners than a page of the table holds, of which the smallest go unread; and long names.
CROWDED = f"""
paths = [{LONG!r}.format(member) for member in ("control", "perturbed")]
with dayu.task("write"):
    with h5py.File("many.h5", "w") as f:
        for number in range(260):
            f[f"d{{number:03}}"] = values(40_960 if number < 220 else 32_768)
    for path in paths:
        os.makedirs(os.path.dirname(path))
        with h5py.File(path, "w") as f:
            f["temperature_" * 9] = values()
with dayu.task("read"):
    with h5py.File("many.h5") as f:
        for number in range(220):
            f[f"d{{number:03}}"][...]
    for path in paths:
        with h5py.File(path) as f:
            f["temperature_" * 9][...]
with dayu.task("last"):
    with h5py.File("late.h5", "w") as f:
        f["kept"], f["lost"] = values(800), values(2 * MIB)
with dayu.task("plot"), h5py.File("late.h5") as f:
    f["kept"][...]
"""


@pytest.fixture(scope="session")
def small(pipeline):
    return Reports(pipeline)


@pytest.fixture(scope="session")
def folded(wide):
    return Reports(wide)


@pytest.fixture(scope="session")
def slow(tmp_path_factory):
    box = trace(Sandbox(tmp_path_factory.mktemp("slow")), SLOW)
    box.launched("broken", 'h5py.File("grid.h5")["missing"]', status=1)
    return Reports(box)


@pytest.fixture(scope="session")
def crowded(tmp_path_factory):
    return Reports(trace(Sandbox(tmp_path_factory.mktemp("crowded")), CROWDED))


@pytest.fixture(scope="session")
def storm(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("storm"))
    box.trace = box / "dayu-trace"
    box.run([SOURCE / "examples/storm-tracking/run.sh"], FRAMES=14)
    return Reports(box)
