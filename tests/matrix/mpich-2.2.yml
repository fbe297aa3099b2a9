channels:
  - conda-forge
  - nodefaults
dependencies:
  - hdf5=2.2=mpi_mpich*
  - python=3.12
  - pytest
