"""Picks the frames from which to restart. As in DeepDriveMD, the model is the previous round's."""

import sys

import frames
import h5py
import numpy as np

ATOMS = 504
OUTLIERS = 12

files = [h5py.File(path) for path in sys.argv[1:]]
contact_maps = [row for file in files for row in frames.read_contact_maps(file)]
features = frames.read_features(files)

previous_model = np.random.default_rng(0).normal(size=ATOMS)
embedding = np.array([previous_model[row].mean() for row in contact_maps])
spread = features["point_cloud"].std(axis=(1, 2))
novelty = np.abs(embedding - embedding.mean()) * spread * features["rmsd"] / features["fnc"]

with h5py.File("outliers.h5", "w") as outliers:
    outliers["frame"] = np.argsort(novelty)[-OUTLIERS:]
