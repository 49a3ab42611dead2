#pragma once

#include <functional>

#include "harness/model/report.hpp"

namespace assay {

/// Adds a GoogleTest case under the name of the plan's case.
void register_case(const RunPlan& plan, const CaseId& id, std::function<void()> body);

/// Prints a judged case and makes it the result of the running GoogleTest case: each FAIL or ERROR is a failed
/// assertion, NA is a skip, and each metric is a property.
void assert_case(const JudgedCase& judged, const RunPlan& plan);

/// Prints the metrics as the tags that CTest collects for CDash.
void print_measurement_tags(const JudgedCase& judged);

}  // namespace assay
