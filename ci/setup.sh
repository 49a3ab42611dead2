#!/usr/bin/env bash
# Usage: ci/setup.sh [lint] [slurm]
# Installs what a build needs on Debian 12 or Ubuntu 22.04 and later, and with an argument also the linters or what
# the Slurm test needs. System packages come from apt, as root or through sudo. NVIDIA's come from NVIDIA's own wheels
# on PyPI and stay in build/nvidia. It installs no driver, and does nothing when all is there.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

build_packages=(g++ cmake ninja-build libcli11-dev libfmt-dev libgmock-dev libgtest-dev libkainjow-mustache-dev
  libmd-dev libnuma-dev libpugixml-dev librapidcheck-dev nlohmann-json3-dev rapidjson-dev)
lint_packages=(clang-format-22 clang-tidy-22 git shellcheck)
slurm_packages=(iproute2 slurm-client slurmctld slurmd)

oldest_cuda=12.4
toolkit_wheels=(nvidia-cuda-nvcc==13.0.88 nvidia-cuda-crt==13.0.88 nvidia-nvvm==13.0.88 nvidia-cuda-runtime==13.0.96
  nvidia-cuda-cccl==13.0.85 nvidia-cuda-culibos==13.0.85 nvidia-cublas==13.1.0.3)
nvml_wheel=nvidia-nvml-dev==13.0.87
nccl_version=2.28.9
cmake_wheel=cmake==3.31.6

install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this system has no apt; install its equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq || say "some package lists could not be updated; going on with the others"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

# fetch_wheels FOLDER PART WHEEL...: FOLDER becomes the folder PART of these wheels. It appears only when it is whole.
fetch_wheels() {
  local folder=$1 part=$2
  shift 2
  [[ ! -d $folder ]] || return 0
  python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip ca-certificates
  say "fetching from PyPI into $folder: $*"
  rm -rf "$scratch/wheels"
  PIP_ROOT_USER_ACTION=ignore TMPDIR=$scratch python3 -m pip install --quiet --disable-pip-version-check --no-cache-dir \
    --no-deps --only-binary=:all: --target "$scratch/wheels" "$@"
  mkdir -p "${folder%/*}"
  mv "$scratch/wheels/$part" "$folder"
}

cuda_version() { "$(cuda_compiler)" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p'; }

# cuda_accepts OPTION HEADER: whether the CUDA compiler gets through a file that includes the header.
cuda_accepts() {
  echo "#include <$2>" >"$scratch/probe.cu"
  "$(cuda_compiler)" -ccbin "$(compiler)" "$1" "$scratch/probe.cu" -o "$scratch/probe.out" >/dev/null 2>&1
}

# Prints nothing when the toolkit will do.
toolkit_problem() {
  if ! cuda_compiler >/dev/null; then
    echo "there is no CUDA Toolkit"
  elif ! at_least "$(cuda_version)" "$oldest_cuda"; then
    echo "$(cuda_compiler) is older than CUDA $oldest_cuda"
  elif ! cuda_accepts -c cublasLt.h; then
    echo "$(cuda_compiler) lacks cuBLAS, or does not work with $(compiler)"
  fi
}

fetch_toolkit() {
  local toolkit=$build/nvidia/toolkit library
  say "CUDA 13.0 (about 500 MB) needs a driver from 580 on; for an older driver or a V100, install a CUDA 12 toolkit"
  fetch_wheels "$toolkit" nvidia/cu13 "${toolkit_wheels[@]}"
  # Wheels cannot hold the links that nvcc and CMake look for.
  ln -sfn lib "$toolkit/lib64"
  for library in "$toolkit"/lib/*.so.13; do
    ln -sf "${library##*/}" "${library%.13}"
  done
}

set_up_nvidia() {
  local problem major
  problem=$(toolkit_problem)
  if [[ -n $problem ]]; then
    [[ -z ${CUDACXX:-} ]] || die "$problem, and CUDACXX asks for it"
    say "$problem"
    fetch_toolkit
  fi
  major=$(cuda_version | cut -d. -f1)
  # The header of CUDA 12 lacks readings that newer drivers give; the newer header serves every driver.
  if ((major < 13)) || ! cuda_accepts -E nvml.h; then
    fetch_wheels "$build/nvidia/nvml" nvidia/cu13 "$nvml_wheel"
  fi
  cuda_accepts -E nccl.h || fetch_wheels "$build/nvidia/nccl" nvidia/nccl "nvidia-nccl-cu$major==$nccl_version"
}

packages=("${build_packages[@]}")
for extra in "$@"; do
  case $extra in
    lint) packages+=("${lint_packages[@]}") ;;
    slurm) packages+=("${slurm_packages[@]}") ;;
    *) die "unknown argument '$extra'; usage: ci/setup.sh [lint] [slurm]" ;;
  esac
done
install_packages "${packages[@]}"
command -v "$(compiler)" >/dev/null || install_packages "$(compiler)"

mkdir -p "$build"
scratch=$(mktemp -d "$build/setup.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
at_least "$(cmake --version | sed -n 's/^cmake version //p')" 3.25 || fetch_wheels "$build/tools/cmake" cmake "$cmake_wheel"
set_up_nvidia
