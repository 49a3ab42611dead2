#pragma once

#include <memory>

#include "harness/journal/journal.hpp"

namespace assay {

/// The work of the monitor process: it holds NVML open and journals readings, telemetry and events.
class Monitor {
 public:
  /// Journals the node's reading before any load.
  Monitor(const RunPlan& plan, JournalWriter& journal);
  ~Monitor();

  /// Call once a second: journals telemetry and new events.
  void tick();
  /// After a worker crashed or stalled: a FAIL when the GPU or its driver has shown a fault since that wall time.
  /// An empty UUID stands for every GPU.
  std::optional<Finding> examine(const std::string& gpu, double since);
  /// Journals the last events and the node's reading after the load.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Readings that `plan` must have and is denied, found before any load. Empty unless the plan is strict.
std::vector<Finding> denied_readings(const RunPlan& plan, const Profile& profile);

}  // namespace assay
