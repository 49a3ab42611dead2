# shellcheck shell=bash
# What the scripts of this folder share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
# setup.sh puts a newer CMake here when the system's is too old, and NVIDIA's installer leaves nvcc off the PATH.
PATH=$build/tools/cmake/data/bin:$PATH:/usr/local/cuda/bin

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

# Exit code 1 is kept for a bad GPU.
die() {
  say "$*"
  exit 2
}

# at_least VERSION LEAST
at_least() { printf '%s\n%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

# The C++ compiler: $CXX, else the system's, unless that is older than GCC 12.
compiler() {
  if [[ -n ${CXX:-} ]]; then
    echo "$CXX"
  elif at_least "$(g++ -dumpversion)" 12; then
    echo g++
  else
    echo g++-12
  fi
}

# The CUDA compiler: $CUDACXX, else the one that setup.sh fetched, else the system's. Fails when there is none.
cuda_compiler() { command -v "${CUDACXX:-}" || command -v "$build/nvidia/toolkit/bin/nvcc" || command -v nvcc; }
