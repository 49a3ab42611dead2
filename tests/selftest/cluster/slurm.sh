#!/bin/bash
# Usage: slurm.sh PROGRAM
# Tries ci/slurm on a real one-node Slurm, in the current folder. slurm_test.cpp starts it in namespaces of its own,
# where there is no network but loopback and no process outlives it, on a stand-in node with two GPUs.
set -euo pipefail

program=$1
scripts=$(realpath "$(dirname "$0")/../../../ci/slurm")
export SLURM_CONF=$PWD/slurm.conf ASSAY_SETTINGS=$PWD/settings

fail() {
  echo "FAILED: $*"
  tail -n 20 slurmctld.log slurmd.log hooks.log
  exit 1
}

eventually() {
  local attempt
  for ((attempt = 0; attempt < 600; ++attempt)); do
    "$@" && return
    sleep 0.1
  done
  fail "waited a minute for: $*"
}

state_is() { [[ $(sinfo --noheader --nodes=node1 --format=%T) == "$1" ]]; }
no_jobs() { [[ -z $(squeue --noheader) ]]; }
logged() { grep -q "$1" hooks.log; }

expect_drained() {
  eventually no_jobs
  state_is drained || fail "the node was not drained"
  local reason
  reason=$(sinfo --noheader --nodes=node1 --format=%E)
  [[ $reason == "$1"* ]] || fail "the reason is '$reason'"
  scontrol update NodeName=node1 State=RESUME
}

expect_in_service() {
  eventually no_jobs
  state_is idle || fail "the node was drained: $(sinfo --list-reasons)"
}

# given TITLE SCRIPT [SETTING...]: how the scripted checks behave from now on.
given() {
  echo "--- $1"
  printf '%s\r\n' "SCRIPT='$2'" "${@:3}" "ASSAY_PROGRAM=$program" "ASSAY_HOOK_RUNS=$PWD/runs" >settings
  : >"$SCRIPT_TRACE"
  : >hooks.log
  rm -rf runs
  eventually state_is idle
}

# Slurm clears the environment of its hooks, and with it the way to the stand-in node.
wrap() {
  printf '#!/bin/bash\n%s\nexec %q >>%q 2>&1\n' \
    "$(declare -p ASSAY_SETTINGS ASSAY_SYSTEM_ROOT ASSAY_LOCKS LD_LIBRARY_PATH SCRIPT_TRACE SLURM_CONF)" \
    "$scripts/$1" "$PWD/hooks.log" >"$1"
  chmod +x "$1"
}

start_slurm() {
  hostname node1
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, getaddrinfo finds no configured address
  mkdir state spool
  ln -s /dev/null gpu0
  ln -s /dev/zero gpu1
  echo "Name=gpu File=$PWD/gpu[0-1]" >gres.conf
  wrap prolog.sh
  wrap epilog.sh
  wrap health-check.sh
  cat >slurm.conf <<END
ClusterName=selftest
SlurmctldHost=node1(127.0.0.1)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
Prolog=$PWD/prolog.sh
Epilog=$PWD/epilog.sh
GresTypes=gpu
NodeName=node1 NodeAddr=127.0.0.1 CPUs=1 Gres=gpu:2
NodeName=node2 NodeAddr=127.0.0.2 Port=6899 CPUs=1 Gres=gpu:2 State=DOWN
PartitionName=all Nodes=ALL Default=YES
END
  slurmctld -D >slurmctld.log 2>&1 &
  slurmd -D >slurmd.log 2>&1 &
}

job() { srun --nodelist=node1 "$@" 2>>hooks.log; }

start_slurm

given "A job without a GPU is not judged" '*=mismatch'
job true || fail "the job did not run"
expect_in_service
[[ ! -s $SCRIPT_TRACE ]] || fail "a check ran"

given "Only the job's GPUs are judged, and good runs are not kept" '*.gpu1=mismatch'
job --gres=gpu:1 true || fail "the job did not run"
expect_in_service
[[ $(grep -c '^begin health.gpu.gpu0' "$SCRIPT_TRACE") == 2 && $(grep -c '^begin memory.first.gpu0' "$SCRIPT_TRACE") == 1 ]] ||
  fail "expected a probe and a quick run: $(cat "$SCRIPT_TRACE")"
[[ -z $(ls runs) ]] || fail "runs were kept"

given "A failing prolog keeps the job from starting" 'health.gpu.gpu1=mismatch'
job --gres=gpu:2 touch started || true
expect_drained "gpu-assay: FAIL GPU 1"
[[ ! -e started ]] || fail "the job ran"

given "A failing epilog drains the node and keeps the evidence" 'memory.first.gpu0=mismatch'
job --gres=gpu:1 true || fail "the job did not run"
expect_drained "gpu-assay: FAIL GPU 0"
grep -q '"FAIL"' runs/job-*/latest/report.json || fail "the run was not kept"

given "A hang drains the node" 'memory.first.gpu0=hang' ASSAY_HOOK_SECONDS=3
job --gres=gpu:1 true || true
expect_drained "gpu-assay: FAIL: hung"

given "So does a case that stalls" 'health.gpu.gpu0=hang' ASSAY_STALL=2
./health-check.sh || true
expect_drained "gpu-assay: ERROR GPU 0"

given "A busy GPU is only logged" '' ASSAY_DRAIN_ON_ERROR=yes
sed -i.idle 's/"utilization":0/"utilization":95/' "$ASSAY_SYSTEM_ROOT/scenario.json"
job --gres=gpu:1 true || fail "the job did not run"
expect_in_service
logged "ERROR GPU 0" || fail "nothing was logged"
mv "$ASSAY_SYSTEM_ROOT"/scenario.json{.idle,}

given "A folder that cannot be written is no fault of a GPU" ''
touch runs
./health-check.sh
expect_in_service
logged "cannot write" || fail "nothing was logged"

given "The health check keeps only its latest good run" ''
./health-check.sh
./health-check.sh
expect_in_service
[[ $(find runs/health -name plan.json | wc -l) == 1 ]] || fail "old runs were kept"

given "The health check drains the node" 'health.gpu.gpu1=mismatch'
./health-check.sh || true
expect_drained "gpu-assay: FAIL GPU 1"

given "An operator's reason stays" 'health.gpu.gpu1=mismatch'
scontrol update NodeName=node1 State=DRAIN Reason="fan swap"
./health-check.sh || true
expect_drained "fan swap"

given "A plan runs on a list of nodes" '' ASSAY_WAIT_SECONDS=30
"$scripts/run-nodes.sh" node1 whole --plan quick || fail "a good node did not pass"
grep -q '^begin memory.second.gpu1' "$SCRIPT_TRACE" || fail "a GPU was left out"
eventually no_jobs

given "A node that never answers is named" '' ASSAY_WAIT_SECONDS=3
status=0
"$scripts/run-nodes.sh" 'node[1-2]' short --plan quick >output.txt || status=$?
cat output.txt
((status == 2)) || fail "the exit code is $status"
grep -q '^node2: never answered' output.txt || fail "node2 was not named"
grep -q node2 short/fleet/fleet.json || fail "node2 is not in the fleet's report"
