"""dayu-analyze virtualize."""

import os
import shutil
import sys

import h5py
import numpy as np
import xarray

PRODUCE = """
    os.makedirs("run/parts", exist_ok=True)
    for i in range(4):
        with h5py.File(f"run/parts/{i}%é.h5", "w") as f:
            f["x"] = rng.random((int(sys.argv[1]), 128))
            f["words"] = [str(n) for n in rng.integers(0, 999, 20)]
"""
GATHER = """
    files = [h5py.File(f"run/parts/{i}%é.h5") for i in range(4)]
    x = [f["x"][...] for f in files]
    with h5py.File("run/all.h5", "w", userblock_size=512) as out:
        out["g/joined"], out["stacked"] = np.concatenate(x[::-1]), np.stack(x, axis=1)
        out["tiled"] = np.block([x[:2], x[2:]])
        out["words"] = np.concatenate([f["words"][...] for f in files])
        out["mean"], out["axis"], out["kind"] = x[0].mean(axis=0), np.arange(128), np.dtype("i2")
        out.create_dataset("typed", data=[1, 2], dtype=out["kind"])
        out["axis"].make_scale("axis")
        out["g/joined"].dims[1].attach_scale(out["axis"])
        out["g/joined"].attrs["units"], out["g"].attrs["empty"] = "m", h5py.Empty("f4")
        out.attrs["favourite"] = out["mean"].ref
        out["regions"] = np.array([out["tiled"].regionref[2:4, 1]], h5py.regionref_dtype)
        out["hard"], out["g/loop"], out["soft"] = out["g/joined"], out["g"], h5py.SoftLink("/mean")
        out["far"] = h5py.ExternalLink("parts/0%é.h5", "/x")
    open("run/all.h5", "r+b").write(b"header")
"""
VIEWS = ["g/joined", "stacked", "tiled", "words"]


def gather(box):
    box.traced("produce", PRODUCE, 64)
    box.launched("gather", GATHER)
    with h5py.File(box / "run/all.h5") as f:
        return {name: f[name][...] for name in [*VIEWS, "mean", "typed", "hard", "soft", "far"]}


def test_copies_become_views_and_all_else_is_kept(box):
    expected = gather(box)
    original = (box / "run/all.h5").read_bytes()
    (box / "run/out").mkdir()
    box.analyze("virtualize", box.trace, "run/all.h5", "--output", "run/out/light.h5")
    assert (box / "run/all.h5").read_bytes() == original

    shutil.move(box / "run", box / "moved")
    light = box / "moved/out/light.h5"
    assert light.stat().st_size < 64 * 1024 and light.read_bytes().startswith(b"header")
    with h5py.File(light) as f:
        for name, values in expected.items():
            np.testing.assert_array_equal(f[name][...], values)
        assert all(f[name].is_virtual for name in VIEWS) and not f["mean"].is_virtual
        assert f["hard"] == f["g/joined"] and f["g/loop"] == f["g"] and f["typed"].id.get_type().committed()
        assert f["g/joined"].dims[1][0] == f["axis"] and f["g/joined"].attrs["units"] == "m"
        assert f[f.attrs["favourite"]] == f["mean"] and isinstance(f["g"].attrs["empty"], h5py.Empty)
        region = f["regions"][0]
        np.testing.assert_array_equal(f[region][region].ravel(), expected["tiled"][2:4, 1])


def test_the_script_replaces_the_aggregator(box):
    expected = gather(box)
    script = box.analyze("virtualize", box.trace, "run/all.h5", "--script").stdout
    (box / "stitch.py").write_text(script)
    (box / "run/all.h5").unlink()
    box.run([sys.executable, "stitch.py"])
    with h5py.File(box / "run/all.h5") as f:
        for name in VIEWS:
            np.testing.assert_array_equal(f[name][...], expected[name])
    assert '"/mean"' in script


def test_refusals_leave_nothing_behind(box):
    gather(box)
    before = sorted(box.folder.rglob("*"))

    def refusal(file, output="new.h5"):
        message = box.analyze("virtualize", box.trace, file, "--output", output, status=2).stderr
        assert sorted(box.folder.rglob("*")) == before
        return message

    assert "exists" in refusal("run/all.h5", "run/all.h5")
    assert "verified copy" in refusal("run/parts/0%é.h5")
    os.utime(box / "run/parts/1%é.h5")
    assert "1%é.h5 has changed" in refusal("run/all.h5")


def test_netcdf_still_opens_in_xarray(box):
    script = """
        import xarray
        for i in range(3):
            data = {"t": (("time", "x"), rng.random((4, 3000)), {"units": "K"})}
            xarray.Dataset(data, {"time": np.arange(4) + 4 * i, "x": np.arange(3000)}).to_netcdf(f"s{i}.nc")
    """
    box.traced("produce", script)
    script = """
        import xarray
        joined = xarray.concat([xarray.load_dataset(f"s{i}.nc") for i in range(3)], "time")
        joined = joined.assign(peak=joined.t.max("x")).assign_attrs(title="all")
        joined.to_netcdf("all.nc", unlimited_dims="time")
    """
    box.traced("gather", script)
    box.analyze("virtualize", box.trace, "all.nc", "--output", "light.nc")
    with h5py.File(box / "light.nc") as f:
        assert f["t"].is_virtual
    xarray.testing.assert_identical(
        xarray.load_dataset(box / "light.nc"), xarray.load_dataset(box / "all.nc")
    )
    headers = [box.run(["ncdump", "-h", "-n", "f", name]).stdout for name in ("all.nc", "light.nc")]
    assert headers[0] == headers[1]
