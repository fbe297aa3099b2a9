"""Tabulates how far the particles of the given stores have drifted at each output."""

import sys

import numpy as np
import zarr

stores = [zarr.open_group(path, mode="r") for path in sys.argv[1:]]
lon, lat = (np.concatenate([store[name][:] for store in stores]) for name in ("lon", "lat"))
np.savetxt("spread.csv", np.hypot(lon - lon[:, :1], lat - lat[:, :1]).mean(axis=0))
