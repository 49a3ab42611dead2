#pragma once

#include "harness/check/check.hpp"
#include "harness/node/read_node.hpp"

// What the health checks share. They only read: the rules that judge a reading are in harness/health.

namespace assay {

/// Recorded, and judged where a file has a limit for it.
inline MetricInfo health_figure(std::string name, std::string unit, Better better = Better::lower) {
  return {
      .name = std::move(name), .unit = std::move(unit), .better = better, .bound = Bound::exact, .needs_limit = false};
}

template <typename Number>
void measure_if_known(Case& test, std::string metric, const std::optional<Number>& value,
                      std::string otherwise = "not reported") {
  if (value) {
    test.measure(std::move(metric), static_cast<double>(*value));
  } else {
    test.metric_not_applicable(std::move(metric), std::move(otherwise));
  }
}

}  // namespace assay
