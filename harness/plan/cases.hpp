#pragma once

#include <span>

#include "harness/model/run_plan.hpp"

namespace assay {

const CheckInfo& check_of(const RunPlan& plan, const CaseId& id);

/// The cases of `checks` on the plan's GPUs, in running order. `injections` is how many faults of each kind
/// `prove` plants.
std::vector<PlannedCase> plan_cases(const RunPlan& plan, std::span<const CheckInfo> checks,
                                    std::optional<int> injections);

/// A case's name in GoogleTest and CTest.
struct TestName {
  std::string suite;  ///< "memory.bandwidth", or "memory.bandwidth.round2" for a repeat.
  std::string test;   ///< "gpu0" or "node".
  std::string full() const { return suite + "." + test; }
};
TestName test_name(const RunPlan& plan, const CaseId& id);

/// The GPUs that a case loads.
std::vector<Gpu> gpus_loaded(const RunPlan& plan, const CaseId& id);

}  // namespace assay
