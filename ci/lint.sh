#!/usr/bin/env bash
# Usage: ci/lint.sh
# Checks the format of all C++ and CUDA, the shell scripts, and all host code with clang-tidy. Run ci/selftest.sh
# first: clang-tidy takes each file's options from the build.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

[[ -f $build/compile_commands.json ]] || die "there is no build; run ci/selftest.sh first"
"$root/ci/setup.sh" lint
cd "$root"
say clang-format
files '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs -0 clang-format-22 --dry-run --Werror
say shellcheck
files '*.sh' .ci/run | xargs -0 shellcheck --external-sources
say clang-tidy
files '*.cpp' | xargs -0 --max-args=1 --max-procs="$(nproc)" clang-tidy-22 --quiet -p "$build"
