"""How the stages store a trajectory: DeepDriveMD's layout, or the one that the report advises."""

import h5py
import numpy as np

FEATURES = ("point_cloud", "rmsd", "fnc")


def write(path, contact_maps, features, advised=False):
    with h5py.File(path, "w") as file:
        if advised:
            file["contact_map"] = np.concatenate(contact_maps)
            file["contact_map_offsets"] = np.cumsum([0, *map(len, contact_maps)])
        else:
            rows = np.empty(len(contact_maps), object)
            rows[:] = contact_maps
            file.create_dataset("contact_map", data=rows, dtype=h5py.vlen_dtype("i2"), chunks=(1,))
        for name, values in features.items():
            file.create_dataset(name, data=values, chunks=None if advised else (1, *values.shape[1:]))


def read_contact_maps(file):
    values = file["contact_map"][...]
    if "contact_map_offsets" in file:
        return np.split(values, file["contact_map_offsets"][...][1:-1])
    return list(values)


def read_features(files):
    return {name: np.concatenate([file[name][...] for file in files]) for name in FEATURES}
