#!/bin/bash
# A plug-in of the Node Problem Detector: probes the GPUs and prints the verdict's line. The detector reads the exit
# code as gpu-assay means it: 0 no problem, 1 a problem, 2 unknown.
set -uo pipefail

program=${ASSAY_PROGRAM:-$(dirname "$0")/../../../bin/gpu-assay}
seconds=${ASSAY_HEALTH_SECONDS:-45}
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT

timeout --kill-after=5 "$seconds" "$program" run --plan probe --out "$scratch/run" >"$scratch/output.txt" 2>&1
status=$?
if ((status == 124 || status == 137)); then
  echo "FAIL: hung, the probe gave no verdict in $seconds s; inspect"
  exit 1
fi
tail -n 1 "$scratch/output.txt"
exit "$status"
