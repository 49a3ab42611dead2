#!/bin/bash
# Slurm's HealthCheckProgram: probes every GPU without disturbing a job. On a FAIL or a hang it drains the node.
set -uo pipefail
# shellcheck source=ci/slurm/hook.sh
source "$(/usr/bin/dirname "$(/usr/bin/realpath "$0")")/hook.sh"

# Slurm kills a health check after 60 seconds.
judge "$hook_runs/health" probe "${ASSAY_HEALTH_SECONDS:-45}"
