#!/usr/bin/env bash
# Usage: ci/accept.sh [OPTION...]
# Sets up the machine, builds, and judges this node's GPUs. The options and the exit code are those of `gpu-assay run`.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

"$root/ci/build.sh" gpu-assay >&2 || die "ERROR: the set-up or the build failed, so no GPU was judged"
exec "$build/bin/gpu-assay" run "$@"
