#pragma once

#include <memory>

#include "harness/model/records.hpp"

namespace assay {

/// The health watch around the active cases of one process.
class Watch {
 public:
  explicit Watch(const RunPlan& plan);
  ~Watch();

  /// Waits for the case's GPUs to be idle and notes their counters. Returns a finding when the case must not run:
  /// a GPU is busy, lost or needs a reset.
  std::optional<Finding> begin(const CaseId& id);
  /// Fills in `health`, `conditions`, `gpu_shared` and `host_shared` with what happened since `begin`.
  void end(CaseRecord& record);

  Sample sample(const Gpu& gpu);
  PcieLink link(const Gpu& gpu);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace assay
