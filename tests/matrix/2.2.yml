channels:
  - conda-forge
  - nodefaults
dependencies:
  - hdf5=2.2=nompi*
  - python=3.12
  - h5py=3.16
  - pytest
  - pytest-mpi
