#!/usr/bin/env bash
# Runs gpu-assay beside other tools on one GPU, and prints each quantity from both with their ratio.
set -euo pipefail

usage() {
  cat <<'EOF'
usage: compare.sh [--gpu-assay PATH] [--gpu ID] [--nvbandwidth PATH] [--babelstream PATH]
                  [--gpu-burn PATH] [--cuda-memtest PATH] [--kernel-launch PATH]

Name at least one peer; build each from its own sources. --gpu is a UUID, or an index as nvidia-smi shows it
(default 0). The GPU must be idle, and jq installed. A ratio above 1 is in gpu-assay's favour.
EOF
}

suite='gpu-assay'
gpu=0
declare -A peers=()
while (($#)); do
  case $1 in
    -h | --help) usage && exit 0 ;;
    --gpu) gpu=${2:?--gpu needs an ID} ;;
    --gpu-assay | --nvbandwidth | --babelstream | --gpu-burn | --cuda-memtest | --kernel-launch)
      [[ -x ${2:-} ]] || { echo "compare.sh: $1 needs the path of a program" >&2 && exit 2; }
      if [[ $1 == --gpu-assay ]]; then suite=$(realpath "$2"); else peers[${1#--}]=$(realpath "$2"); fi
      ;;
    *) usage >&2 && exit 2 ;;
  esac
  shift 2
done
((${#peers[@]})) || { usage >&2 && exit 2; }

CUDA_VISIBLE_DEVICES=$(nvidia-smi --id="$gpu" --query-gpu=uuid --format=csv,noheader)
export CUDA_VISIBLE_DEVICES LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# timed NAME COMMAND...: keeps the output in $work/NAME and the wall time in seconds[NAME].
declare -A seconds=()
timed() {
  local name=$1 start=$EPOCHREALTIME
  shift
  "$@" >"$work/$name" 2>&1 || { cat "$work/$name" >&2 && echo "compare.sh: $1 failed" >&2 && exit 2; }
  seconds[$name]=$(calculate "$EPOCHREALTIME - $start")
}
calculate() { awk "BEGIN { print $1 }"; }

run_suite() {
  local name=$1
  shift
  timed "$name" "$suite" run --out "$work/$name.run" "$@"
}

# ours NAME CHECK METRIC [STATISTIC]: a figure from the report of run_suite NAME.
ours() {
  jq --arg check "$2" --arg name "$3" --arg statistic "${4:-}" \
    '.cases[] | select(.check == $check).metrics[] | select(.name == $name) | .samples[$statistic] // .value' \
    "$work/$1.run/report.json"
}

# theirs NAME PATTERN FIELD [FACTOR]: a field of the last line of a peer's output that matches.
theirs() { awk -v pattern="$2" -v field="$3" -v factor="${4:-1}" '$0 ~ pattern { value = $field } END { print value * factor }' "$work/$1"; }

# row QUANTITY higher|lower OURS PEER THEIRS
row() {
  awk -v quantity="$1" -v better="$2" -v ours="$3" -v peer="$4" -v theirs="$5" 'BEGIN {
    if (ours <= 0 || theirs <= 0) { print "compare.sh: no figure for " quantity " from " peer > "/dev/stderr"; exit 2 }
    printf "%-38s %10.4g  %-14s %10.4g %8.3f\n", quantity, ours, peer, theirs, better == "higher" ? ours / theirs : theirs / ours
  }'
}

compare_nvbandwidth() {
  timed nvbandwidth "$1" -t host_to_device_memcpy_ce device_to_host_memcpy_ce host_to_device_bidirectional_memcpy_ce \
    host_to_device_memcpy_sm device_to_host_memcpy_sm host_device_latency_sm device_local_copy
  run_suite link --check transfer.bandwidth --check transfer.latency --check memory.bandwidth
  local metric name
  for metric in h2d_pinned:host_to_device_memcpy_ce d2h_pinned:device_to_host_memcpy_ce \
    h2d_kernel:host_to_device_memcpy_sm d2h_kernel:device_to_host_memcpy_sm; do
    name=${metric%:*}
    row "$name, GB/s" higher "$(ours link transfer.bandwidth "$name")" nvbandwidth "$(theirs nvbandwidth "^SUM ${metric#*:} " 3)"
  done
  timed nvbandwidth-back "$1" -t device_to_host_bidirectional_memcpy_ce
  row "both ways at once, sum, GB/s" higher "$(ours link transfer.bandwidth bidirectional)" nvbandwidth \
    "$(calculate "$(theirs nvbandwidth '^SUM host_to_device_bidirectional' 3) + $(theirs nvbandwidth-back '^SUM ' 3)")"
  row "load from host memory, us" lower "$(ours link transfer.latency chase)" \
    nvbandwidth "$(theirs nvbandwidth '^SUM host_device_latency_sm ' 3 0.001)"
  row "cudaMemcpy within the GPU, GB/s" higher "$(ours link memory.bandwidth memcpy)" \
    nvbandwidth "$(theirs nvbandwidth '^SUM device_local_copy ' 3 2)"
  row "wall time for its seven cases, s" lower "${seconds[link]}" nvbandwidth "${seconds[nvbandwidth]}"
}

compare_babelstream() {
  timed babelstream "$1" -s 268435456 -n 30
  run_suite memory --check memory.bandwidth
  local pair
  for pair in read:Dot copy:Copy triad:Triad; do
    row "${pair%:*}, GB/s" higher "$(ours memory memory.bandwidth "${pair%:*}")" BabelStream "$(theirs babelstream "^${pair#*:} " 2 0.001)"
  done
}

compare_gpu_burn() {
  timed gpu-burn env -C "$(dirname "$1")" "$1" -stts 1 -tc 14 # it looks for its kernel in the working folder
  run_suite burn --check burn.sustained
  row "burn, TFLOP/s (BF16; gpu-burn TF32)" higher "$(ours burn burn.sustained tensor)" \
    gpu-burn "$(grep -oE '[0-9]+ Gflop/s' "$work/gpu-burn" | awk '{ rate = $1 } END { print rate / 1000 }')"
}

compare_cuda_memtest() {
  timed cuda-memtest "$1" --num_passes 1 --max_num_blocks 2048 --num_iterations 200 --disable_test 10
  run_suite patterns --check memory.integrity
  row "memory patterns, s/GiB" lower "$(calculate "${seconds[patterns]} * 2^30 / $(ours patterns memory.integrity bytes)")" \
    cuda_memtest "$(calculate "${seconds[cuda-memtest]} / 2")"
}

compare_kernel_launch() {
  timed kernel-launch "$1" -n 200000 -i 0
  run_suite launch --check launch.latency
  local mode
  for mode in event wall; do
    row "mean launch by $mode, us" lower "$(ours launch launch.latency "$mode" mean)" \
      kernel_launch "$(theirs kernel-launch "$mode time" 7 1000)"
  done
}

nvidia-smi --id="$gpu" --query-gpu=name,driver_version --format=csv,noheader
printf '%-38s %10s  %-14s %10s %8s\n' quantity gpu-assay peer theirs ratio
for peer in nvbandwidth kernel-launch babelstream gpu-burn cuda-memtest; do
  if [[ -v peers[$peer] ]]; then "compare_${peer//-/_}" "${peers[$peer]}"; fi
done
