#!/usr/bin/env bash
# Usage: run.sh [--advised]. Runs the nine stages in the current folder, traced into ./dayu-trace.
# FRAMES sets the number of satellite images.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1

case "$*" in
    "" | --advised) ;;
    *) echo "usage: $0 [--advised]" >&2; exit 2 ;;
esac

python "$here/make_inputs.py"
for stage in idfeatures tracksingle gettracks trackstats identifymcs matchpf robustmcs mapfeature speed; do
    dayu-run --task $stage -- python "$here/stages.py" $stage "$@"
done
