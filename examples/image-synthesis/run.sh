#!/usr/bin/env bash
# Usage: run.sh [--advised]. Runs the three stages in the current folder, traced into ./dayu-trace.
# STORIES sets the number of training stories.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1

case "$*" in
    "" | --advised) ;;
    *) echo "usage: $0 [--advised]" >&2; exit 2 ;;
esac

for stage in prepare train sample; do
    dayu-run --task $stage -- python "$here/stages.py" $stage "$@"
done
