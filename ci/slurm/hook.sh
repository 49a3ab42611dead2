# shellcheck shell=bash
# What the prolog, the epilog and the health check share. Source it.

# shellcheck source=ci/slurm/common.sh
source "${BASH_SOURCE[0]%/*}/common.sh"

node=${SLURMD_NODENAME:-$(hostname --short)}
hook_runs=${ASSAY_HOOK_RUNS:-/var/lib/gpu-assay/slurm}

log() { logger --stderr --socket-errors=off --tag gpu-assay -- "${0##*/}${SLURM_JOB_ID:+ of job $SLURM_JOB_ID}: $*"; }

# A node that is drained already keeps its reason, which may be an operator's. Fails in that case.
drain() {
  [[ $(sinfo --noheader --Node --nodes="$node" --format=%T) != *drain* ]] || return 1
  scontrol update NodeName="$node" State=DRAIN Reason="gpu-assay: $1" || log "could not drain $node"
}

# Hooks run thousands of times, so of the runs in a folder only the latest and those that drained the node are kept.
prune() {
  local run
  for run in "$1"/*/; do
    [[ ! -f $run/plan.json || -e $run/drained || $run -ef $1/latest ]] || rm -rf "$run"
  done
}

# error_drains REPORT: whether an ERROR is a hang, or one that the site drains for.
error_drains() {
  grep -qs '"code": *"stall"' "$1" && return
  [[ ${ASSAY_DRAIN_ON_ERROR:-no} == yes ]] && ! grep -qs '"code": *"busy"' "$1"
}

# judge FOLDER PLAN SECONDS [OPTION...]: runs a plan on what happened since the last run in FOLDER, and logs a verdict
# that is not PASS. Drains the node, and fails, on a FAIL or when there is no verdict in time.
judge() {
  local folder=$1 plan=$2 seconds=$3 status=0 verdict previous run
  shift 3
  mkdir -p "$folder"
  previous=$(realpath --quiet --canonicalize-existing "$folder/latest")
  [[ ! -f $folder/latest/plan.json ]] || set -- "$@" --since "$previous"
  # Into a file, as a process stuck in the driver would hold a pipe open for ever.
  timeout --kill-after=5 "$seconds" "$program" run --plan "$plan" --runs "$folder" "$@" >"$folder/output.txt" 2>&1 ||
    status=$?
  run=$folder/latest
  [[ ! $run -ef $previous ]] || run=$folder/none # it was refused before it had a folder
  verdict=$(tail -n 1 "$folder/output.txt")
  case $status in
    124 | 137) status=1 verdict="FAIL: hung, the plan $plan gave no verdict in $seconds s; inspect" ;;
    0) ;;
    1) [[ $verdict == FAIL* ]] || status=2 verdict="ERROR: cannot write to $folder" ;; # the shell's own 1
    *) if error_drains "$run/report.json"; then status=1; fi ;;
  esac
  [[ $verdict == PASS* ]] || log "$verdict"
  if ((status == 1)) && drain "$verdict" && [[ -d $run ]]; then
    touch "$run/drained"
  fi
  prune "$folder"
  ((status != 1))
}

# judge_job PLAN: judges the GPUs of Slurm's job, if it has any.
judge_job() {
  local index options=()
  [[ -n ${SLURM_JOB_GPUS:-} ]] || return 0
  # With MIG, Slurm's numbers count slices, and only the names in CUDA_VISIBLE_DEVICES say which.
  if [[ ${CUDA_VISIBLE_DEVICES:-} != *MIG-* ]]; then
    unset CUDA_VISIBLE_DEVICES
    for index in ${SLURM_JOB_GPUS//,/ }; do
      options+=(--gpu "$index")
    done
  fi
  judge "$hook_runs/job-$SLURM_JOB_ID" "$1" "${ASSAY_HOOK_SECONDS:-120}" "${options[@]}"
}
