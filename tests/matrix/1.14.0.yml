channels:
  - conda-forge
  - nodefaults
dependencies:
  - hdf5=1.14.0=nompi*
  - python=3.11
  - h5py
  - pytest
  - pytest-mpi
