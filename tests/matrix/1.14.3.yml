channels:
  - conda-forge
  - nodefaults
dependencies:
  - hdf5=1.14.3=nompi*
  - python=3.12
  - h5py
  - pytest
  - pytest-mpi
