"""Stands in for one molecular dynamics run: a random walk of a small protein."""

import argparse

import frames
import numpy as np

RESIDUES = 28
ATOMS = 504

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("number", type=int)
parser.add_argument("--frames", type=int, default=1000)
parser.add_argument("--advised", action="store_true")
arguments = parser.parse_args()

rng = np.random.default_rng(arguments.number)
steps = rng.normal(0, 0.05, (arguments.frames, 3, RESIDUES))
cloud = (rng.normal(0, 6, (3, RESIDUES)) + steps.cumsum(axis=0)).astype("f4")
rmsd = np.sqrt(((cloud - cloud[0]) ** 2).sum(axis=1).mean(axis=1))

# A sparse matrix for each frame: the rows of the atom pairs in contact, then their columns.
contacts = rng.integers(1600, 2000, arguments.frames)
contact_maps = [rng.integers(0, ATOMS, 2 * count, dtype="i2") for count in contacts]

features = {"point_cloud": cloud, "rmsd": rmsd.astype("f2"), "fnc": (contacts / 2000).astype("f2")}
frames.write(f"sim{arguments.number:02}.h5", contact_maps, features, arguments.advised)
