#pragma once

#include "harness/model/report.hpp"

namespace assay {

enum class Style { plain, colour };
/// Colour only on a terminal, and not when NO_COLOR is set.
Style stdout_style();
/// `text` in the verdict's colour, and made printable.
std::string painted(std::string_view text, Verdict verdict, Style style);

/// Verdict, place and cause, then the action on a line of its own.
std::string finding_lines(const Finding& finding, const std::string& where, Style style);
/// One case: its table of value, limit and margin, its printed tables and its findings.
std::string case_text(const JudgedCase& judged, const RunPlan& plan, Style style);
/// A whole run. The last line is the headline.
std::string report_text(const Report& report, Style style);

}  // namespace assay
