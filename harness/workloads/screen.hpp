#pragma once

#include <set>

#include "harness/workloads/bench.hpp"
#include "harness/workloads/sm_work.hpp"

namespace assay {

/// Runs per-SM work for its answers alone. It goes on after a wrong one, so that the report shows every SM and unit
/// at fault.
class Screen {
 public:
  explicit Screen(Bench& bench) : bench_(bench), results_(bench.device) {}

  /// Returns the seconds that the launch took.
  double run(const SmWork& work);

  std::size_t mismatches() const { return mismatches_; }
  /// The fewest SMs that any launch reached.
  std::size_t sms_covered() const { return sms_covered_.value_or(0); }

 private:
  Bench& bench_;
  SmResults results_;
  std::size_t mismatches_ = 0;
  std::optional<std::size_t> sms_covered_;
  std::set<std::string> reported_;
};

}  // namespace assay
