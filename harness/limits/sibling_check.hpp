#pragma once

#include "harness/model/check_info.hpp"

namespace assay {

/// The one check that runs nothing: the verdict stage makes its cases from the results of the others.
inline const CheckInfo& sibling_check() {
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

}  // namespace assay
