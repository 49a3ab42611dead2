#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// The cases of node.siblings, from the report's other cases. None when the run has no rates of a kind to compare.
std::vector<JudgedCase> judge_siblings(const Report& report);

/// A note, when there are limits that every GPU missed.
std::vector<Finding> shared_causes(const Report& report);

}  // namespace assay
