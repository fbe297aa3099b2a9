"""The study's domain, and the netCDF helpers that all stages use."""

import os

import netCDF4
import numpy as np

FRAMES = int(os.environ.get("FRAMES", 24))
CELL = 24  # pixels; at most one storm lives in each cell
SHAPE = (10 * CELL, 20 * CELL)


def save(path, **variables):
    """Each variable is a pair of its dimensions' names and its values."""
    with netCDF4.Dataset(path, "w") as file:
        for name, (dimensions, values) in variables.items():
            for dimension, length in zip(dimensions, values.shape, strict=True):
                if dimension not in file.dimensions:
                    file.createDimension(dimension, length)
            file.createVariable(name, values.dtype, dimensions, fill_value=False)[...] = values


def load(path, *names):
    """The variables named, or all of them."""
    with netCDF4.Dataset(path) as file:
        file.set_auto_mask(False)
        return {name: file[name][...] for name in names or file.variables}


def grid(values):
    return ("lat", "lon"), values


def mean_by_cloud(clouds, values):
    """The mean of `values` over each cloud, indexed by the cloud's number."""
    return np.bincount(clouds.ravel(), values.ravel()) / np.bincount(clouds.ravel()).clip(1)
