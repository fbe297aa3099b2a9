"""A site is the user's line, whichever library lies between it and the file."""

import os
import textwrap

import pytest
from survey import lines_of

VALUES = "rng.random((256, 512))"
ARRAY = f"xr.Dataset({{'x': (('t', 'y'), {VALUES})}})"
LIBRARIES = {
    "h5py": ("", f"h5py.File('d.h5', 'w')['x'] = {VALUES}", "h5py.File('d.h5')['x'][:]"),
    "netCDF4": (
        "import netCDF4, xarray as xr",
        f"{ARRAY}.to_netcdf('d.nc')",
        "netCDF4.Dataset('d.nc')['x'][:]",
    ),
    "xarray": ("import xarray as xr", f"{ARRAY}.to_netcdf('d.nc')", "xr.open_dataset('d.nc').x.values"),
    "zarr": ("import zarr", f"zarr.save('d.zarr', {VALUES})", "zarr.open('d.zarr')[:]"),
    "pandas": (
        "import pandas as pd",
        f"pd.DataFrame({VALUES}).to_hdf('d.h5', key='x')",
        "pd.read_hdf('d.h5')",
    ),
    "dask": (
        "import xarray as xr",
        f"{ARRAY}.chunk(t=64).to_zarr('d.zarr')",
        "xr.open_zarr('d.zarr').x.sum().compute()",
    ),
}
UNREAD = f"""
def save(file):
    file['used'] = {VALUES}
    file['spare'] = rng.random(1 << 21)  # <b>$(spare)</b>
save(h5py.File('d.h5', 'w'))
"""


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_line_and_its_caller(box, library):
    header, writing, reading = LIBRARIES[library]
    box.launched("job", f"{header}\ndef write():\n    {writing}\ndef read():\n    {reading}\nwrite()\nread()")
    hotspots = [spot for spot in box.report()["hotspots"] if spot["bytes"] > 1 << 19]
    for op, line in ("write", writing), ("read", reading):
        (site,) = next(spot for spot in hotspots if spot["op"] == op)["sites"]
        assert site["function"] == op
        assert [text.strip() for text in lines_of(site)] == [line, f"{op}()"]


def test_an_installed_package_of_the_users_is_their_code(box):
    package = box / "lib/python3/site-packages/glacier"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("import h5py\ndef save():\n    h5py.File('d.h5', 'w')['x'] = [1]")
    box.launched("job", "import glacier\nglacier.save()", PYTHONPATH=package.parent)
    site = box.report()["hotspots"][0]["sites"][0]
    assert (site["file"], site["line"]) == (str(package / "__init__.py"), 3)


def test_an_action_in_an_installed_package_gives_the_line_that_led_there(box):
    package = box / "lib/python3/site-packages/glacier"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("def total(x):\n    return sum(x[i] for i in range(len(x)))")
    box.run("h5py.File('d.h5', 'w')['x'] = np.arange(20_000)")
    (box / "job.py").write_text("import glacier, h5py\nglacier.total(h5py.File('d.h5')['x'])")
    box.run(["dayu-run", "--dir", box.trace, "python", "job.py"], PYTHONPATH=package.parent)
    text = " ".join(box.analyze("report", box.trace).stdout.split())
    assert "at site-packages/glacier/__init__.py:2 in" in text
    assert "from job.py:2: glacier.total(" in text


@pytest.mark.parametrize("fate", ["kept", "edited", "removed"])
def test_source_is_quoted_only_as_it_ran(box, fate):
    box.launched("job", textwrap.dedent(UNREAD))
    box.launched("use", "h5py.File('d.h5')['used'][:]")
    script = box / "script0.py"
    if fate == "edited":
        script.write_text("# a new first line\n" + script.read_text())
    elif fate == "removed":
        os.remove(script)
    shown = " ".join(box.analyze("report", box.trace).stdout.split())
    assert "script0.py:6 in save" in shown
    assert ("save: file[" in shown) == ("# <b>$(spare)</b>" in shown) == (fate == "kept")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_lines_that_gfortran_loses(box, level):
    program = box.compile("tests/sites/calls.f90", "-g", level, "-lhdf5_fortran", compiler="gfortran")
    box.launched("job", [program])
    writes = [spot for spot in box.report()["hotspots"] if spot["op"] == "write"]
    assert len(writes) == 3
    for spot in writes:
        assert lines_of(spot["sites"][0])[0].strip().endswith(f"! {spot['dataset']}")


WORKER = """
import threading, h5py, packer
def task():
    with h5py.File("d.h5", "w") as f: f["x"] = [1]
def send():
    thread = threading.Thread(target=task)
    thread.start(), thread.join()
packer.pack(send)
"""


def test_what_a_workers_main_thread_calls_is_not_the_line_of_its_tasks(box):
    packages = box / "lib/python3/site-packages"
    (packages / "distributed").mkdir(parents=True)
    (packages / "distributed/__init__.py").touch()
    (packages / "distributed/__main__.py").write_text(WORKER)
    (packages / "packer.py").write_text("def pack(then): then()")
    box.run(["dayu-run", "--dir", box.trace, "python", "-m", "distributed"], PYTHONPATH=packages)
    hotspots = box.report()["hotspots"]
    assert hotspots and not any(spot["sites"] for spot in hotspots)
