#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// Verdict, GPU, cause and action in one line of at most 80 bytes, which is what a scheduler keeps of a reason.
std::string headline_of(const Report& report);

}  // namespace assay
