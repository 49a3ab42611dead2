#pragma once

#include <map>
#include <span>

#include "harness/check/case.hpp"
#include "kernels/per_sm.hpp"

namespace assay {

/// How much longer than the median SM each SM takes, in cycles and in time. Cycles alone would hide a slow clock.
class SmSpeeds {
 public:
  /// Adds the launches of one kind of work. An SM's lag is its median over these, and its worst over the kinds.
  void add(std::span<const std::vector<kernels::SmResult>> launches);
  /// Records `slowest_sm`, `slowest_sm_time` and the table "sm-map".
  void record(Case& test) const;

 private:
  using Lags = std::map<std::uint32_t, double>;
  Lags cycles_;
  Lags time_;
};

}  // namespace assay
