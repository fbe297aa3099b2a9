channels:
  - conda-forge
  - nodefaults
dependencies:
  - hdf5=1.14.6=mpi_openmpi*
  - python=3.12
  - pytest
