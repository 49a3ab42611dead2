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
  /// Records the mean `power`, `drop` and `thermal_margin`.
  void record_conditions(Case& test) const;

 private:
  struct Tally {
    double lowest;
    double lowest_at;
    double sum = 0;
    double count = 0;
  };

  double loaded_seconds_ = 0;
  std::map<std::string, Tally> tallies_;
  std::vector<double> cold_tensor_;
  std::deque<double> hot_tensor_;
};

}  // namespace assay
