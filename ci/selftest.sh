#!/usr/bin/env bash
# Usage: ci/selftest.sh [CMAKE_OPTION...]
# Sets up the machine, builds, and runs the suite's own tests. Needs no GPU.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

"$root/ci/build.sh" all "$@"
cd "$root"
ctest --preset selftest --parallel "$(nproc)"
