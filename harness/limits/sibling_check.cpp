#include "harness/limits/sibling_check.hpp"

#include <algorithm>

namespace assay {

const CheckInfo& sibling_check() {
  static const CheckInfo check{
      .name = "node.siblings",
      .summary = "Each GPU's rates against the median of the other GPUs of its model",
      .from_plan = Plan::quick,
      .needs = Needs::nothing,
      .order = 100,
      .metrics = {{.name = "behind",
                   .unit = "%",
                   .better = Better::lower,
                   .bound = Bound::exact,
                   .fallback_limit = 10,
                   .fallback_warning = 3},
                  // Under the power cap, healthy chips differ by their silicon and their place in the airflow.
                  {.name = "behind_sustained",
                   .unit = "%",
                   .better = Better::lower,
                   .bound = Bound::exact,
                   .fallback_limit = 15,
                   .fallback_warning = 6}}};
  return check;
}

std::vector<CheckInfo> with_sibling_check(std::span<const CheckInfo> checks) {
  std::vector<CheckInfo> all(checks.begin(), checks.end());
  if (std::ranges::count(all, sibling_check().name, &CheckInfo::name) == 0) {
    all.push_back(sibling_check());
  }
  return all;
}

}  // namespace assay
