#!/usr/bin/env bash
# Usage: run.sh [--advised]. Runs the tracker in the current folder, traced into ./dayu-trace.
# RANKS sets the number of stores.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

case "$*" in
    "") options=() ;;
    --advised) options=(--chunk 128 --no-age) ;;
    *) echo "usage: $0 [--advised]" >&2; exit 2 ;;
esac

seq 0 $((${RANKS:-4} - 1)) | xargs -n 1 -P "$(nproc)" dayu-run -- python "$here/advect.py" "${options[@]}"

if [ "$*" = --advised ]; then
    dayu-run -- python "$here/spread.py" tracks/*.zarr
else
    dayu-run -- python "$here/merge.py" tracks/*.zarr
    dayu-run -- python "$here/spread.py" merged.zarr
fi
