#!/usr/bin/env bash
# Usage: run.sh. Builds the example in the current folder, and traces it before and after the change.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
hdf5=${HDF5_ROOT:-$here/../../.env}
cc -O2 -pthread "$here/direct.c" -o direct -I"$hdf5/include" -L"$hdf5/lib" -Wl,-rpath,"$hdf5/lib" -lhdf5

dayu-run --dir before --task write -- ./direct write field.h5
dayu-run --dir before --task read -- ./direct read-hdf5 field.h5
dayu-run --dir after --task write -- ./direct write field.h5
dayu-run --dir after --task read -- ./direct read-direct field.h5
./direct check field.h5
