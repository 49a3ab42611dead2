#!/usr/bin/env bash
# Usage: ci/repeatability.sh RUN...
# For runs of one healthy model, prints how each judged metric repeats and how far its failing limit stands from the
# median. `spread` is the robust standard deviation (1.4826 times the median absolute deviation) and `worst` the value
# furthest from the median, both in per cent of it. `sigmas` is the distance to the limit in spreads. Needs jq.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

(($#)) || die "usage: ci/repeatability.sh RUN..."
for run in "$@"; do
  [[ -f $run/report.json ]] || die "$run has no report.json; \`gpu-assay report\` writes it"
done

jq --null-input --raw-output '
  def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
  def share($part; $whole): if $whole == 0 then infinite else $part / $whole | fabs end;
  [inputs.cases[] | .check as $check | .metrics[] | select(.value and (.min // .max) and .unit != "count")
    | .name = "\($check).\(.name)"]
  | group_by(.name)[]
  | (map(.value) | median) as $median
  | map(.value - $median | fabs) as $deviations
  | (1.4826 * ($deviations | median)) as $spread
  | (last | .min // .max) as $limit
  | [last.name, length, $median, 100 * share($spread; $median), 100 * share($deviations | max; $median), $limit,
     share($limit - $median; $spread)]
  | @tsv' "${@/%//report.json}" |
  LC_ALL=C awk -F '\t' '
    BEGIN { printf "%-42s %6s %9s %7s %7s %9s %7s\n", "metric", "values", "median", "spread", "worst", "limit", "sigmas" }
    function figure(value, format) { return value > 1e9 ? "-" : sprintf(format, value) }
    { printf "%-42s %6d %9.4g %7s %7s %9.4g %7s\n", $1, $2, $3, figure($4, "%.2f"), figure($5, "%.2f"), $6, figure($7, "%.1f") }'
