"""Joins the ranks' positions into one store."""

import sys

import numpy as np
import zarr

parts = [zarr.open_group(path, mode="r") for path in sys.argv[1:]]
merged = zarr.open_group("merged.zarr", mode="w")
for name in ("lon", "lat"):
    values = np.concatenate([part[name][:] for part in parts])
    merged.create_array(name, data=values, chunks=values.shape)
