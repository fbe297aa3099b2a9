"""A workflow with a known answer: `stack` only concatenates, and nobody reads /residual."""

import sys

import h5py
import numpy as np

COUNT = 1 << 20


def measure(number):
    rng = np.random.default_rng(int(number))
    with h5py.File(f"part{number}.h5", "w") as part:
        part["signal"] = rng.random(COUNT)
        part["residual"] = rng.random(COUNT)  # unread


def stack():
    signals = []
    for number in range(3):
        with h5py.File(f"part{number}.h5") as part:
            signals.append(part["signal"][:])
    with h5py.File("stack.h5", "w") as stacked:
        stacked["signal"] = np.concatenate(signals)


def summarize():
    with h5py.File("stack.h5") as stacked, open("summary.txt", "w") as summary:
        print(stacked["signal"][:].std(), file=summary)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
