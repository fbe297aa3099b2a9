"""A load for overhead.py: opens a small file again and again through h5py, 20 calls deep."""

import sys

import h5py
import numpy as np


def read_row(row, depth):
    if depth:
        return read_row(row, depth - 1)
    with h5py.File("load.h5") as file:
        return file["field"][row % 64]


with h5py.File("load.h5", "w") as output:
    output["field"] = np.ones((64, 64))
for number in range(int(5000 * float(sys.argv[2]))):
    read_row(number, 20)
