#!/bin/bash
# Usage: job-per-node.sh IMAGE [PLAN [SELECTOR]]
# Creates a Job in kubectl's current namespace for each node that has GPUs and matches the label selector. Each Job
# takes all of its node's GPUs, so it waits for the pods that hold one. The plan is standard unless given.
set -euo pipefail

image=${1:?usage: job-per-node.sh IMAGE [PLAN [SELECTOR]]}
plan=${2:-standard}
template=$(<"$(dirname "$0")/job.yaml")
# A GPU that the device plug-in has marked unhealthy counts in the capacity but cannot be asked for.
nodes=$(kubectl get nodes --selector="${3:-}" --no-headers \
  --output='custom-columns=N:.metadata.name,C:.status.capacity.nvidia\.com/gpu,A:.status.allocatable.nvidia\.com/gpu')

created=0
while read -r node capacity allocatable; do
  [[ $capacity =~ ^[1-9][0-9]*$ ]] || continue
  job=${template//@NODE@/$node}
  job=${job//@IMAGE@/$image}
  job=${job//@PLAN@/$plan}
  job=${job//@EXPECTED@/$capacity}
  printf '%s: ' "$node"
  kubectl create --filename=- <<<"${job//@GPUS@/$allocatable}"
  ((++created))
done <<<"$nodes"

if ((created == 0)); then
  echo "ERROR: no node has the resource nvidia.com/gpu" >&2
  exit 2
fi
