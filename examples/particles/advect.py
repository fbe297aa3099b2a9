"""Drifts one rank's particles through a double gyre, and saves their tracks in a Zarr store."""

import argparse

import numpy as np
import zarr

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("rank", type=int)
parser.add_argument("--particles", type=int, default=500)
parser.add_argument("--outputs", type=int, default=128)
parser.add_argument("--chunk", type=int, default=1, help="outputs in one chunk, and in one write")
parser.add_argument("--no-age", action="store_true", help="leave out the variable that nothing reads")
arguments = parser.parse_args()


def velocity(lon, lat, time):
    sway = 0.25 * np.sin(0.2 * np.pi * time)
    phase = np.pi * (sway * lon**2 + (1 - 2 * sway) * lon)
    eastward = -0.3 * np.sin(phase) * np.cos(np.pi * lat)
    northward = 0.3 * np.cos(phase) * np.sin(np.pi * lat) * (2 * sway * lon + 1 - 2 * sway)
    return eastward, northward


def states():
    rng = np.random.default_rng(arguments.rank)
    lon, lat, age = rng.random((3, arguments.particles)) * [[2], [1], [1]]
    step = 0.05
    for output in range(arguments.outputs):
        yield {"lon": lon, "lat": lat, "age": age}
        eastward, northward = velocity(lon, lat, output * step)
        lon, lat, age = lon + step * eastward, lat + step * northward, age + step


store = zarr.open_group(f"tracks/proc{arguments.rank}.zarr", mode="w")
arrays = {
    name: store.create_array(
        name,
        shape=(arguments.particles, arguments.outputs),
        chunks=(arguments.particles, arguments.chunk),
        dtype="f4",
        dimension_names=("trajectory", "obs"),
    )
    for name in (("lon", "lat") if arguments.no_age else ("lon", "lat", "age"))
}

waiting = []
for done, state in enumerate(states(), start=1):
    waiting.append(state)
    if len(waiting) == arguments.chunk or done == arguments.outputs:
        for name, array in arrays.items():
            array[:, done - len(waiting) : done] = np.stack([each[name] for each in waiting], axis=1)
        waiting.clear()
