#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// Why no device could have given this measurement: a NaN, or a time or rate of zero.
std::optional<Finding> impossible_value(const CaseRecord& record, const JudgedMetric& metric);
/// Only for a check's own workload: a smaller one may fit in a cache and truly be faster.
std::optional<Finding> above_peak(const CaseRecord& record, const JudgedMetric& metric);

/// Per cent of room before the nearer failing limit. Empty when there is none, or when it is zero.
std::optional<double> margin_of(double value, const Limit& limit);

/// The finding for a value outside its limit. Its verdict allows for what else the case met: a busy GPU or host.
std::optional<Finding> missed_limit(const CaseRecord& record, const JudgedMetric& metric, const RunPlan& plan);

}  // namespace assay
