#!/bin/bash
set -euo pipefail
# shellcheck source=ci/slurm/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

usage() {
  cat <<'END'
Usage: run-nodes.sh NODELIST FOLDER [OPTION...]
Runs `gpu-assay run OPTION...` on each node, as a job of its own, and merges the results with `gpu-assay fleet`, whose
exit code it gives. FOLDER must be new; it and gpu-assay must be on a file system that the nodes share.
A node that Slurm cannot provide within ASSAY_WAIT_SECONDS (600) is reported as missing.
srun takes its other options from the environment: SLURM_PARTITION, SLURM_RESERVATION, SLURM_TIMELIMIT, ...

Example: run-nodes.sh 'node[01-64]' /shared/delivery --plan acceptance --expect-gpus 8
END
}

die() {
  echo "ERROR: $*" >&2
  exit 2
}

# node_fact NODE FORMAT: empty for a node that Slurm does not know.
node_fact() { sinfo --all --noheader --Node --nodes="$1" --format="$2" | sed -n 1p; }

# The GPUs of all types in a list of resources such as "gpu:a100:4(S:0),gpu:v100:2,shard:64".
gpu_count() {
  sed 's/([^)]*)//g; s/,/\n/g' <<<"$1" | awk -F: '$1 == "gpu" { count += $NF } END { print count + 0 }'
}

run_on() {
  local node=$1 gpus request=()
  shift
  gpus=$(gpu_count "$(node_fact "$node" %G)")
  ((gpus == 0)) || request=(--gres="gpu:$gpus")
  srun --job-name=gpu-assay --nodelist="$node" --nodes=1 --ntasks=1 --exclusive --mem=0 --cpu-bind=none \
    --immediate="${ASSAY_WAIT_SECONDS:-600}" --input=none "${request[@]}" \
    "$program" run --out "$folder/runs/$node" "$@" >"$folder/logs/$node.txt" 2>&1 || true
  echo "$node: $(grep -E '^(PASS|WARN|FAIL|ERROR)' "$folder/logs/$node.txt" | tail -n 1 | grep . ||
    echo "never answered: $(tail -n 1 "$folder/logs/$node.txt")")"
}

if [[ ${1:-} == --help || ${1:-} == -h ]]; then
  usage
  exit 0
fi
[[ $# -ge 2 && $1 != -* && $2 != -* ]] || die "give a node list and a folder; see run-nodes.sh --help"
mapfile -t nodes < <(scontrol show hostnames "$1" | sort --unique)
((${#nodes[@]} > 0)) || die "'$1' names no node"
folder=$(realpath --canonicalize-missing "$2")
[[ ! -e $folder/runs ]] || die "$folder holds earlier runs; choose a new folder"
program=$(command -v "$program") || die "cannot find gpu-assay; set ASSAY_PROGRAM"
shift 2

mkdir -p "$folder/runs" "$folder/logs"
trap 'jobs -p | xargs -I{} pkill --parent {}' INT TERM # each srun then cancels its job
for node in "${nodes[@]}"; do
  # A run knows its node by the host name, which need not be Slurm's name for it.
  host=$(node_fact "$node" %n) || die "Slurm does not answer"
  echo "${host:-$node}" >>"$folder/hosts.txt"
  run_on "$node" "$@" &
done
wait
"$program" fleet "$folder/runs" --expect-hosts "$folder/hosts.txt" --out "$folder/fleet"
