#pragma once

#include "harness/model/records.hpp"
#include "harness/plan/options.hpp"

namespace assay {

/// Makes --out, or a new folder under --runs that `latest` then points to, and writes the plan there.
/// Returns its absolute path.
Path create_run_folder(const RunOptions& options, const RunPlan& plan);

/// A finding when the folder, which need not exist yet, has too little room for the plan's journal.
std::optional<Finding> lack_of_space(const Path& folder, const RunPlan& plan);

}  // namespace assay
