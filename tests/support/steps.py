"""Small tasks that many tests share. Each dataset is 128 KiB, above the threshold for findings."""

BYTES = 128 * 128 * 8

# WRITE FILE DATASET...
WRITE = """
    with h5py.File(sys.argv[1], "w") as f:
        for name in sys.argv[2:]:
            f[name] = rng.random((128, 128))
"""

# READ FILE DATASET...
READ = """
    with h5py.File(sys.argv[1]) as f:
        for name in sys.argv[2:]:
            f[name][...]
"""

# UPDATE FILE DATASET
UPDATE = """
    with h5py.File(sys.argv[1], "r+") as f:
        f[sys.argv[2]][...] += 1
"""

# DERIVE FILE DATASET NEW_FILE
DERIVE = """
    with h5py.File(sys.argv[1]) as f, h5py.File(sys.argv[3], "w") as out:
        out[sys.argv[2]] = np.sqrt(f[sys.argv[2]][...])
"""
