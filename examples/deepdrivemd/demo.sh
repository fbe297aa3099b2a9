#!/usr/bin/env bash
# Usage: demo.sh FOLDER [--centre | --advised]. Traces the workflow in FOLDER, and reports on it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
folder=${1:?usage: demo.sh FOLDER [--centre | --advised]}

# Only a folder that an earlier demo made is ever emptied.
if [ -e "$folder/.dayu-demo" ]; then
    find "$folder/" -mindepth 1 -delete
elif [ -n "$(ls -A "$folder" 2>/dev/null)" ]; then
    echo "demo.sh: $folder holds other files; name a new or empty folder" >&2
    exit 2
fi
mkdir -p "$folder"
cd "$folder"
touch .dayu-demo

echo "Tracing 12 simulations and the stages that follow them..." >&2
"$here/run.sh" "${@:2}"

dayu-analyze report dayu-trace
dayu-analyze graph dayu-trace --level dataset --output graph.dot
dayu-analyze graph dayu-trace --level dataset --output graph.svg
dayu-analyze report dayu-trace --output report.html
echo
echo "In $PWD: report.html, graph.svg, graph.dot and the trace, dayu-trace/"
