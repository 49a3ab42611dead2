# shellcheck shell=bash
# What the Slurm scripts share. Source it.

# Slurm gives its hooks no PATH. The first two entries are the programs' place in an install and in a checkout.
here=${BASH_SOURCE[0]%/*}
PATH=${PATH:+$PATH:}/usr/local/bin:/usr/bin:/bin
PATH=$here/../../../bin:$here/../../build/bin:$PATH

settings=${ASSAY_SETTINGS:-/etc/default/gpu-assay}
if [[ -f $settings ]]; then
  set -a
  # shellcheck source=/dev/null
  source <(sed '1s/^\xEF\xBB\xBF//; s/\r$//' "$settings")
  set +a
fi
# shellcheck disable=SC2034 # for the scripts that source this
program=${ASSAY_PROGRAM:-gpu-assay}
