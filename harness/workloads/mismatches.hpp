#pragma once

#include <span>

#include "harness/model/verdict.hpp"
#include "kernels/mismatch_log.hpp"
#include "kernels/per_sm.hpp"

// From what the GPU gave back to findings.

namespace assay {

/// A wrong result that can only be the GPU's doing.
Finding wrong_result(std::string message, std::string location);

/// For a log that is not empty: the first offsets with their values and flipped bits. `what` names the work.
Finding wrong_words(const kernels::MismatchLog& log, std::string_view what);

/// One finding for each SM whose checksums are not `expected`; with none given, for each that the others outvote.
std::vector<Finding> wrong_sms(std::span<const kernels::SmResult> results, const kernels::WarpChecksums& expected,
                               std::string_view unit, std::uint32_t seed);

}  // namespace assay
