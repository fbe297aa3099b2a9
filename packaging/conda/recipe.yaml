# From the checkout: make conda-package
context:
  version: "0.1.0"

recipe:
  name: dayu
  version: ${{ version }}

source:
  path: ../..

outputs:
  - package:
      name: dayu
    build:
      skip: not linux
      script:
        - cmake -B build-conda -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release -DDAYU_BUILD_TESTS=OFF
        - cmake --build build-conda
        - cmake --install build-conda --prefix "${PREFIX}"
        # The environment's HDF5 looks here when HDF5_PLUGIN_PATH is not set.
        - mkdir -p "${PREFIX}/lib/hdf5/plugin"
        - ln -s ../../dayu/plugin/libdayu_vol.so "${PREFIX}/lib/hdf5/plugin/"
    requirements:
      build:
        - ${{ compiler('c') }}
        - ${{ stdlib('c') }}
        - cmake
        - help2man
        - ninja
        - pkg-config
      host:
        - hdf5 ${{ hdf5 }}.* nompi_*
        - libsqlite
        - graphviz 14.*
        - jansson
        - elfutils
        - glib
        - xxhash
        - zstd
        - blosc
        - zlib
        # Named by the pkg-config files of Graphviz.
        - expat
      ignore_run_exports:
        from_package: [xxhash, expat]
    tests:
      - requirements:
          run: [h5py]
        script:
          - HDF5_VOL_CONNECTOR=dayu python -c "import h5py; h5py.File('a.h5', 'w')['x'] = range(9)"
          - dayu-analyze report dayu-trace --format json | grep '"/x"'
          - dayu-analyze graph dayu-trace --output flow.png
          - dayu-analyze doctor --fail-on warning -- h5dump a.h5

  - package:
      name: dayu-python
    build:
      noarch: python
      script: python -m pip install --no-deps --no-build-isolation ./connector/python
    requirements:
      host: [python 3.12.*, pip, setuptools]
      run: [python >=3.9]
    tests:
      - script: python -c "import dayu; assert not dayu.tracing()"

about:
  summary: Finds wasted I/O in HDF5 and netCDF-4 workflows
  license: BSD-3-Clause
  license_file: LICENSE
