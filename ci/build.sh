#!/usr/bin/env bash
# Usage: ci/build.sh TARGET [CMAKE_OPTION...]
# Sets up the machine, then builds a target of the default preset in build/.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

target=${1:?usage: ci/build.sh TARGET [CMAKE_OPTION...]}
shift
"$root/ci/setup.sh"
cd "$root"
# CMake reads these only when it first configures a folder, so a choice that was made by hand stands.
CXX=$(compiler)
CUDACXX=$(cuda_compiler)
CUDAToolkit_ROOT=$(dirname "$(dirname "$(realpath "$CUDACXX")")")
export CXX CUDACXX CUDAToolkit_ROOT CUDAHOSTCXX=${CUDAHOSTCXX:-$CXX}
cmake --preset default --log-level=WARNING "$@"
cmake --build --preset default --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
