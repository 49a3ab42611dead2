#include "harness/workloads/sm_speeds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/workloads/injector.hpp"

namespace assay {
namespace {

using kernels::SmResult;

void raise_lags(std::map<std::uint32_t, double>& worst, std::span<const std::vector<SmResult>> launches,
                std::uint64_t SmResult::* duration) {
  std::map<std::uint32_t, std::vector<double>> lags;
  for (const std::vector<SmResult>& launch : launches) {
    std::vector<double> durations(launch.size());
    std::ranges::transform(launch, durations.begin(), duration);
    const double usual = median(durations);
    for (const SmResult& result : launch) {
      lags[result.sm].push_back(100 * (static_cast<double>(result.*duration) / usual - 1));
    }
  }
  for (const auto& [sm, samples] : lags) {
    const double lag = median(samples);
    double& known = worst.try_emplace(sm, lag).first->second;
    known = std::max(known, lag);
  }
}

void record_slowest(Case& test, const char* metric, const std::map<std::uint32_t, double>& lags) {
  if (lags.empty()) {
    return test.metric_not_applicable(metric, "nothing ran");
  }
  const auto slowest = std::ranges::max_element(lags, {}, [](const auto& entry) { return entry.second; });
  test.measure(metric, slowest->second);
  test.record.measurements.back().location = sm_location(slowest->first);
}

}  // namespace

void SmSpeeds::add(std::span<const std::vector<SmResult>> launches) {
  raise_lags(cycles_, launches, &SmResult::cycles);
  raise_lags(time_, launches, &SmResult::nanoseconds);
}

void SmSpeeds::record(Case& test) const {
  record_slowest(test, "slowest_sm", cycles_);
  record_slowest(test, "slowest_sm_time", time_);
  Table map{.name = "sm-map", .columns = {"sm", "cycles_percent", "time_percent"}};
  for (const auto& [sm, lag] : cycles_) {
    map.rows.push_back({std::to_string(sm), fmt::format("{:.3f}", lag), fmt::format("{:.3f}", time_.at(sm))});
  }
  test.record.tables.push_back(std::move(map));
}

}  // namespace assay
