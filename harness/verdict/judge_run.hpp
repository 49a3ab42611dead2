#pragma once

#include <span>

#include "harness/model/report.hpp"
#include "harness/support/files.hpp"

namespace assay {

/// Judges a run folder from its plan and journal, and adds what no single case can see: missing results, the
/// monitor's findings and the comparison of siblings. `layers` go on top of the run's own threshold files.
Report judge_run(const Path& run, std::span<const Path> layers = {});

/// The same for a caller that has read the run's plan, and perhaps given it other threshold files.
Report judge_run(const Path& run, RunPlan run_plan);

}  // namespace assay
