#pragma once

#include "harness/model/records.hpp"

namespace assay {

struct JudgedMetric {
  MetricInfo info;
  Measurement measurement;
  std::optional<Limit> limit;    ///< As applied, so after scaling to the link.
  std::optional<double> margin;  ///< Per cent of room before the failing limit; negative when it is missed.
  Verdict verdict = Verdict::pass;
};

struct JudgedCase {
  CaseRecord record;  ///< Only `id` is set when the result is missing.
  int workload = 1;
  std::optional<Injection> injection;
  Verdict verdict = Verdict::error;
  std::vector<JudgedMetric> metrics;
  std::vector<Finding> findings;  ///< The record's own, the health rules' and the limits'.
};

/// A stretch of one GPU's telemetry or burn rates. A long run has longer stretches, not more.
struct SeriesPoint {
  double seconds = 0;  ///< Since the run started.
  double mean = 0;
  double min = 0;
  double max = 0;
};

struct GpuReport {
  Gpu gpu;
  Verdict verdict = Verdict::error;
  Profile profile;
  /// By "power_w", "sm_clock_mhz", "temperature_c", "memory_temperature_c" and the names in the burn's windows.
  std::map<std::string, std::vector<SeriesPoint>> series;
};

/// A judged run: all that a report writer needs.
struct Report {
  RunPlan plan;
  Verdict verdict = Verdict::error;
  std::string headline;  ///< Verdict, GPU, cause and action in at most 80 characters.
  double seconds = 0;
  bool complete = false;
  bool injected = false;
  std::vector<std::string> partial;  ///< Why the run cannot count as acceptance.
  std::vector<GpuReport> gpus;
  std::vector<JudgedCase> cases;  ///< One for each planned case, in the plan's order.
  std::vector<Finding> findings;  ///< Those that belong to no case.
  std::vector<std::string> not_covered;
  std::optional<NodeReading> before;
  std::optional<NodeReading> after;
  std::vector<Event> events;
};

}  // namespace assay
