channels:
  - conda-forge
  - nodefaults
dependencies:
  - hdf5=1.12.2=nompi*
