"""Usage: ranks.py PART... See check_mpi_snippets.py."""

import sys

import h5py
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank = comm.rank
shape = (4096, 128)
table = np.arange(4096 * 128.0).reshape(shape)


def shared(path, mode):
    return h5py.File(path, mode, driver="mpio", comm=comm)


def look_up(f):
    return [f[name]["samples"].shape for name in f if name != "x"]


def transfers():
    with shared("columns.h5", "w") as f:
        x, values = f.create_dataset("x", shape, "f8"), table[:, 64 * rank : 64 * rank + 64]
        # <columns.h5
        x[:, 64 * rank : 64 * rank + 64] = values
        # >
    with shared("rows.h5", "w") as f:
        x, values = f.create_dataset("x", shape, "f8"), table[rank::2]
        # <rows.h5
        for i, row in enumerate(values):
            x[2 * i + rank] = row
        # >
    with shared("converted.h5", "w") as f:
        x, values = f.create_dataset("x", shape, "f4"), table[:, 64 * rank : 64 * rank + 64]
        # <converted.h5
        with x.collective:
            x[:, 64 * rank : 64 * rank + 64] = values
        # >
    with shared("halves.h5", "r") as f:
        x = f["x"]
        # <halves.h5
        values = x[:, 64 * rank : 64 * rank + 64]
        # >
        assert (values == table[:, 64 * rank : 64 * rank + 64]).all()
    with shared("whole.h5", "r") as f:
        x = f["x"]
        # <whole.h5
        values = x[...]
        # >
        assert (values == table).all()
    with shared("stations.h5", "r") as f:
        # <stations.h5
        facts = look_up(f)
        # >
        assert facts == [(10, 10)] * 100


def gathered():
    path, first = "gathered.h5", 2048 * rank
    values = table[first : first + 2048]
    # <gathered.h5
    parts = comm.gather(values)
    if rank == 0:
        with h5py.File(path, "w") as f:
            f["x"] = np.concatenate(parts)
    # >


def lopsided():
    with shared("lopsided.h5", "w") as f:
        x, values = f.create_dataset("x", shape, "f8"), table[2048 * rank : 2048 * rank + 2048]
        # <lopsided.h5
        values = table[4000:] if rank else table[:4000]
        x[4000 * rank : 4000 * rank + len(values)] = values
        # >


for part in sys.argv[1:]:
    globals()[part]()
