#!/bin/bash
# Slurm's Epilog: judges the job's GPUs, and what they logged and counted since the prolog. On a FAIL or a hang it
# drains the node.
set -uo pipefail
# shellcheck source=ci/slurm/hook.sh
source "$(/usr/bin/dirname "$(/usr/bin/realpath "$0")")/hook.sh"

job_runs=$hook_runs/job-$SLURM_JOB_ID
if judge_job "${ASSAY_EPILOG_PLAN:-quick}" && ! compgen -G "$job_runs/*/drained" >/dev/null; then
  rm -rf "$job_runs"
fi
