#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// What a pass of this run says nothing about, one sentence each.
std::vector<std::string> not_covered_by(const Report& report);

/// Why the run cannot count as acceptance, whatever its verdict.
std::vector<std::string> why_partial(const Report& report);

}  // namespace assay
