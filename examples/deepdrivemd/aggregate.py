"""Concatenates the simulations' files."""

import argparse

import frames
import h5py

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("simulations", nargs="+")
parser.add_argument("--centre", action="store_true", help="move each point cloud's centre to the origin")
arguments = parser.parse_args()

files = [h5py.File(path) for path in arguments.simulations]
contact_maps = [row for file in files for row in frames.read_contact_maps(file)]
features = frames.read_features(files)
if arguments.centre:
    features["point_cloud"] -= features["point_cloud"].mean(axis=2, keepdims=True)
frames.write("aggregated.h5", contact_maps, features)
