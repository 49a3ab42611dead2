#pragma once

#include "harness/model/run_plan.hpp"
#include "harness/node/discovery.hpp"
#include "harness/plan/options.hpp"

namespace assay {

/// A plan with no GPU and no case, for a run that cannot start.
RunPlan empty_plan(const RunOptions& options);

/// Validates the options against the checks, the GPUs and the threshold files. Throws an InputError.
RunPlan make_plan(const RunOptions& options, std::vector<CheckInfo> checks, const Discovery& discovery);

/// The cases that `options` ask for, to be listed. With no GPU they are those of one that is absent, so that a test
/// runner has tests to fail.
RunPlan listing_plan(const RunOptions& options, std::vector<CheckInfo> checks, const Discovery& discovery);

}  // namespace assay
