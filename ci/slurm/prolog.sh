#!/bin/bash
# Slurm's Prolog: judges the job's GPUs before it starts. On a FAIL or a hang it drains the node and fails, so that
# Slurm queues the job again.
set -uo pipefail
# shellcheck source=ci/slurm/hook.sh
source "$(/usr/bin/dirname "$(/usr/bin/realpath "$0")")/hook.sh"

judge_job "${ASSAY_PROLOG_PLAN:-probe}"
