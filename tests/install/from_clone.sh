#!/usr/bin/env bash
# Installs and packs a fresh clone of HEAD that has its own .env, deletes the clone, and tests both
# copies. Run by `make test-install`; arguments go to make, such as CONDA=mamba.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet . "$scratch/clone"
make -C "$scratch/clone" --no-print-directory install package PREFIX="../a prefix" "$@"
mkdir "$scratch/unpacked"
tar -xf "$scratch"/clone/build/dayu-*.tar.gz -C "$scratch/unpacked" --strip-components 1
rm -rf "$scratch/clone"

for prefix in "$scratch/a prefix" "$scratch/unpacked"; do
    DAYU_PREFIX=$prefix .env/bin/python -m pytest --quiet tests/install
done
