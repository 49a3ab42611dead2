#include "harness/workloads/samples.hpp"

#include <cmath>

#include "harness/support/statistics.hpp"

namespace assay {

bool Samples::wanted() const {
  if (values_.size() < sampling_.at_least || clock_.seconds() < sampling_.for_seconds) {
    return true;
  }
  if (clock_.seconds() >= sampling_.cap_seconds) {
    return false;
  }
  const Summary summary = summarize(values_);
  const double standard_error = 1.2533 * summary.spread / std::sqrt(static_cast<double>(summary.count));
  return standard_error > sampling_.steady * std::abs(summary.median);
}

void Samples::add(double value) {
  if (warm_ups_done_ < sampling_.warm_ups) {
    ++warm_ups_done_;
    clock_ = {};
  } else {
    values_.push_back(value);
  }
}

}  // namespace assay
