#!/usr/bin/env bash
# Usage: run.sh [--centre | --advised]. Runs one round in the current folder, traced into ./dayu-trace.
# FRAMES sets the length of a simulation, and JOBS how many run at once.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1

centre= advised=
case "$*" in
    "") ;;
    --centre) centre=--centre ;;
    --advised) advised=--advised ;;
    *) echo "usage: $0 [--centre | --advised]" >&2; exit 2 ;;
esac

stage() {
    dayu-run --task "$1" -- python "$here/$1.py" "${@:2}"
}

seq 0 11 | xargs -n 1 -P "${JOBS:-$(nproc)}" \
    dayu-run --task simulate -- python "$here/simulate.py" --frames "${FRAMES:-1000}" $advised

if [ "$advised" ]; then
    stage train sim??.h5 &
    stage infer sim??.h5
    wait $!
else
    stage aggregate $centre sim??.h5
    stage train aggregated.h5
    stage infer sim??.h5
fi
