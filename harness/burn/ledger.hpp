#pragma once

#include <deque>

#include "harness/check/case.hpp"

namespace assay {

/// What a burn keeps of its windows. Its size does not grow with their number.
class Ledger {
 public:
  void add(const BurnWindow& window);
  double loaded_seconds() const { return loaded_seconds_; }

  /// Records the worst window of a rate. Returns false when no window had it.
  bool record_worst(Case& test, const std::string& metric, std::optional<double> peak = {}) const;
  /// Records `power`, `drop` and `thermal_margin`.
  void record_conditions(Case& test) const;

 private:
  struct Extremes {
    double lowest;
    double highest;
    double lowest_at;
  };

  double loaded_seconds_ = 0;
  std::map<std::string, Extremes> extremes_;
  std::vector<double> cold_tensor_;
  std::deque<double> hot_tensor_;
};

}  // namespace assay
