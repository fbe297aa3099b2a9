"""Reads every step back, however it was saved, and prints how much v it holds."""

from pathlib import Path

import h5py

for path in sorted(Path().glob("step*.*")):
    if path.suffix == ".zarr":
        import zarr

        v = zarr.open_array(path / "v", mode="r")[...]
    else:
        with h5py.File(path) as file:
            v = file["v"][...]
    print(f"{path.stem}: {v.sum():.6f}")
