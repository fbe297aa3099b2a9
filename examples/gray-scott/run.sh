#!/usr/bin/env bash
# Usage: run.sh gather|netcdf|zarr|virtual [--ray] [--steps N]
# Runs in the current folder, which should be empty, traced into ./dayu-trace. SIZE sets the grid.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1

stage() {
    dayu-run --task "$1" -- python "$here/$1.py" "${@:2}"
}

stage prepare "${SIZE:-2048}"
stage simulate "$@"
stage summarise
