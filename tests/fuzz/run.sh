#!/usr/bin/env bash
# Usage: run.sh BUILD SECONDS. Runs each fuzzer for that long. Its corpus, and any input that
# breaks it, stay in BUILD/corpus/NAME.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
for source in "$here"/fuzz_*.c; do
    name=$(basename "$source" .c)
    mkdir -p "$build/corpus/$name/inputs"
    cd "$build/corpus/$name"
    cp "$here"/../record/format1/*.sqlite sample.sqlite
    seeds=()
    ! grep -q make_file "$source" || seeds=("$here/../record/format1")
    echo "$name"
    "$build/tests/fuzz/$name" -max_total_time="$2" -timeout=10 -verbosity=0 -print_final_stats=1 \
        -dict="$here/words.dict" inputs "${seeds[@]}" >log 2>&1 || { tail -n 40 log; exit 1; }
    grep number_of_executed_units log
done
