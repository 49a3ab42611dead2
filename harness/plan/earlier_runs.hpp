#pragma once

#include "harness/model/run_plan.hpp"
#include "harness/plan/options.hpp"

namespace assay {

/// "node01-20270102T165740Z", which sorts by time.
std::string run_folder_name(const RunPlan& plan);

/// The wall time that `text` names: "2027-01-02T16:57:40Z", a local "2027-01-02 16:57", seconds since 1970, or an
/// age such as "12h".
std::optional<double> parse_moment(const std::string& text, double now);

/// Sets the plan's `since`, `since_run` and `last_run_gpus`. Throws an InputError for a --since that cannot be used.
void look_back(RunPlan& plan, const RunOptions& options);

}  // namespace assay
