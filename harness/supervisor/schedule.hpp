#pragma once

#include <span>

#include "harness/model/run_plan.hpp"

namespace assay {

/// Cases that may run at the same time, each lane's in order. They are indices into the plan's cases.
struct Stage {
  Needs needs = Needs::nothing;  ///< That of the first case, which is true of the others as far as it matters.
  std::vector<std::size_t> cases;
};

/// Stages that share workers. Every worker ends before the next shift, whose cases would take an idle CUDA context
/// for another user of the GPU.
using Shift = std::vector<Stage>;

std::vector<Shift> schedule(const RunPlan& plan, std::span<const std::size_t> cases);
std::vector<std::size_t> all_cases(const RunPlan& plan);

/// The worker that runs a case: the UUID of its GPU, or empty for the node's.
std::string lane_of(const RunPlan& plan, const CaseId& id);

/// Whether such a case keeps those of other runs off the host.
constexpr bool takes_host(Needs needs) { return needs == Needs::gpu_and_host || needs == Needs::all_gpus; }

}  // namespace assay
