channels:
  - conda-forge
  - nodefaults
dependencies:
  - hdf5=1.14.6=mpi_mpich*
  - python=3.12
  - h5py=3.16=mpi_mpich*
  - mpi4py
  - pytest
