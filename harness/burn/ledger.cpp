#include "harness/burn/ledger.hpp"

#include <algorithm>

#include "harness/support/text.hpp"

namespace assay {

void Ledger::add(const BurnWindow& window) {
  constexpr std::size_t kEndWindows = 5;
  loaded_seconds_ = std::max(loaded_seconds_, window.loaded_seconds);
  for (const auto& [metric, value] : window.values) {
    Tally& known = tallies_.try_emplace(metric, Tally{value, window.loaded_seconds}).first->second;
    if (value < known.lowest) {
      known.lowest = value;
      known.lowest_at = window.loaded_seconds;
    }
    known.sum += value;
    ++known.count;
  }
  if (const auto tensor = window.values.find("tensor"); tensor != window.values.end()) {
    if (cold_tensor_.size() < kEndWindows) {
      cold_tensor_.push_back(tensor->second);
    }
    hot_tensor_.push_back(tensor->second);
    if (hot_tensor_.size() > kEndWindows) {
      hot_tensor_.pop_front();
    }
  }
}

bool Ledger::record_worst(Case& test, const std::string& metric, std::optional<double> peak) const {
  const auto found = tallies_.find(metric);
  if (found == tallies_.end()) {
    return false;
  }
  test.measure(metric, found->second.lowest, peak);
  test.record.measurements.back().location = "the window ending at " + format_seconds(found->second.lowest_at);
  return true;
}

void Ledger::record_conditions(Case& test) const {
  if (const auto power = tallies_.find("power"); power != tallies_.end()) {
    test.measure("power", power->second.sum / power->second.count);
  } else {
    test.metric_not_applicable("power", "no reading of power in a mixed phase");
  }
  if (cold_tensor_.empty()) {
    test.metric_not_applicable("drop", "the mixed phase did not run");
  } else {
    test.measure("drop", 100 * (1 - median({hot_tensor_.begin(), hot_tensor_.end()}) / median(cold_tensor_)));
  }
  if (!record_worst(test, "thermal_margin")) {
    test.metric_not_applicable("thermal_margin", "the GPU gave no reading");
  }
}

}  // namespace assay
