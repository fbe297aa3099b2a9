# Libraries to build DaYu, and the programs that its tests and examples trace.
name: dayu
channels:
  - conda-forge
  - nodefaults
dependencies:
  - hdf5=1.14.6=nompi*
  - libsqlite=3
  - graphviz=14
  - jansson=2
  - glib=2
  - xxhash=0.8
  - cmocka=2
  - zlib
  - expat
  - cmake
  - ninja
  - pkg-config
  - python=3.12
  - h5py=3.16
  - netcdf4=1.7
  - xarray
  - pytables
  - zarr=3
  - dask-core
  - distributed
  - ray-core=2.54
  - pyarrow # Dask-on-Ray imports it
  - kerchunk
  - nco
  - pytest
  - pytest-xdist
  - pytest-mpi
  - ruff
  - mypy
