#pragma once

#include "harness/model/report.hpp"
#include "reports/console.hpp"

namespace assay {

enum class Catch {
  caught,          ///< The case failed, and named the very place of the fault.
  missed,          ///< The fault was planted, and the case passed or blamed another place.
  not_applicable,  ///< This hardware has nowhere to plant it.
  unjudged,        ///< The case could not run, or planted nothing.
};
constexpr std::array<std::string_view, 4> enum_names(Catch) { return {"caught", "MISSED", "NA", "ERROR"}; }

Catch catch_of(const JudgedCase& injected);

/// FAIL when a fault was missed or a clean case failed, ERROR when something could not be judged or nothing was
/// proved, and otherwise PASS.
struct Proof {
  Verdict verdict = Verdict::error;
  std::string headline;
};
Proof proof_of(const Report& report);

/// Each fault, a summary by check and kind, the checks that cannot be proved here, and last the headline.
std::string proof_text(const Report& report, Style style);

}  // namespace assay
