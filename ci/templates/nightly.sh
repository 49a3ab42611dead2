#!/bin/bash
# Usage: nightly.sh FOLDER [OPTION...]
# A night's run for a CI job: adds a run to the node's history in ASSAY_RUNS (~/assay-runs), judges also what the GPUs
# logged and counted since the run before, and leaves a copy in FOLDER to publish. Options and exit code are those of
# `gpu-assay run`.
set -uo pipefail

copy=${1:?usage: nightly.sh FOLDER [OPTION...]}
shift
program=${ASSAY_PROGRAM:-$(dirname "$(realpath "$0")")/../../../bin/gpu-assay}
history=${ASSAY_RUNS:-$HOME/assay-runs}

# Runners keep their workspace, and last night's report must not be published as tonight's.
[[ ! -f $copy/plan.json ]] || rm -rf "$copy"
previous=$(realpath --quiet --canonicalize-existing "$history/latest")
"$program" run --runs "$history" ${previous:+--since "$previous"} "$@"
status=$?
if [[ -d $history/latest && ! $history/latest -ef $previous ]]; then
  cp --recursive --no-target-directory "$history/latest/" "$copy" || exit 2
fi
exit "$status"
