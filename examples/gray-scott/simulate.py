"""A Gray-Scott reaction on a Dask array, whose v is saved at each step."""

import argparse
import contextlib
import os
from pathlib import Path

import dask.array as da
import h5py
import numpy as np
from saving import METHODS

FEED, KILL = 0.04, 0.06
DIFFUSION = np.array([0.16, 0.08]).reshape(2, 1, 1)
SWEEPS = 8  # for each step; a block needs as many cells of its neighbours
BLOCKS = 4  # along each side
WORKERS = 2


def load(path, block_info=None):
    place = tuple(slice(*bounds) for bounds in block_info[None]["array-location"])
    with h5py.File(path) as file:
        return file["state"][place]


def initial_state(path):
    with h5py.File(path) as file:
        sides = (file["state"].shape[1] // BLOCKS,) * BLOCKS
    return da.map_blocks(load, path, chunks=((2,), sides, sides), meta=np.empty((0, 0, 0)))


def react(state):
    for _ in range(SWEEPS):
        around = sum(np.roll(state, shift, axis) for shift in (-1, 1) for axis in (1, 2))
        u, v = state
        change = np.stack([FEED * (1 - u) - u * v * v, u * v * v - (FEED + KILL) * v])
        state = state + DIFFUSION * (around - 4 * state) + change
    return state


@contextlib.contextmanager
def on_distributed():
    import dayu.dask
    from distributed import Client

    with Client(n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        client.register_plugin(dayu.dask.Plugin())
        yield


@contextlib.contextmanager
def on_ray():
    import ray
    from ray.util.dask import enable_dask_on_ray

    here = os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")])
    runtime = {"worker_process_setup_hook": "dayu.ray.setup", "env_vars": {"PYTHONPATH": here}}
    options = {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    with ray.init(address="local", num_cpus=WORKERS, runtime_env=runtime, **options), enable_dask_on_ray():
        yield


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=METHODS)
    parser.add_argument("--steps", type=int, default=3)
    parser.add_argument("--ray", action="store_true", help="run on Ray, not on Dask's own scheduler")
    arguments = parser.parse_args()

    # Ray cannot use persisted blocks in Dask's fused tasks, so there each step starts from the file.
    def keep(state):
        return state if arguments.ray else state.persist()

    with on_ray() if arguments.ray else on_distributed():
        state = keep(initial_state(str(Path("initial.h5").resolve())))
        for step in range(arguments.steps):
            halo = {0: 0, 1: SWEEPS, 2: SWEEPS}
            state = keep(state.map_overlap(react, depth=halo, boundary="periodic", dtype="f8"))
            METHODS[arguments.method](state[1], f"step{step}")


if __name__ == "__main__":
    main()
