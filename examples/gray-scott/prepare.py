"""Writes the initial state: u everywhere, and a noisy square of v in the middle."""

import sys

import h5py
import numpy as np

size = int(sys.argv[1])
state = np.zeros((2, size, size))
state[0] = 1
middle = slice(size * 2 // 5, size * 3 // 5)
state[0, middle, middle] = 0.5
state[1, middle, middle] = 0.25
state += np.random.default_rng(0).uniform(0, 0.01, state.shape)

with h5py.File("initial.h5", "w") as file:
    file["state"] = state
