"""Fits the next round's model, a linear autoencoder of the point clouds, to the files named."""

import sys

import frames
import h5py
import numpy as np

LATENT = 8
EPOCHS = 150

features = frames.read_features([h5py.File(path) for path in sys.argv[1:]])
samples = features["point_cloud"].reshape(len(features["point_cloud"]), -1).astype("f8")
weights = (features["fnc"] / (1 + features["rmsd"])).astype("f8")[:, None]

encoder = np.eye(samples.shape[1], LATENT)
for _ in range(EPOCHS):
    encoder, _ = np.linalg.qr(samples.T @ (weights * (samples @ encoder)))

with h5py.File("model.h5", "w") as model:
    model["encoder"] = encoder
