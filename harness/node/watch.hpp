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
  /// a GPU is busy, lost or needs a reset. Call it before the process makes its first CUDA context.
  std::optional<Finding> begin(const CaseId& id);
  /// Fills in `health`, `conditions`, `gpu_shared` and `host_shared` with what happened since `begin`.
  void end(CaseRecord& record);
  /// For a case that has missed a limit: looks for a load that the process list does not show, as in a container,
  /// and sets `gpu_shared` if there is one. It takes up to three seconds, which a passing case need not spend.
  void look_for_hidden_load(CaseRecord& record);

  Sample sample(const Gpu& gpu);
  PcieLink link(const Gpu& gpu);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace assay
