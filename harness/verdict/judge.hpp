#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// The code of a finding that a value missed its limit.
inline constexpr const char* kLimitMissed = "limit";
/// The code of a finding that the files lack a limit, which says nothing against the GPU.
inline constexpr const char* kNoLimit = "no-limit";

/// Judges what a case observed. The live GoogleTest case and every report use this one function.
/// A node-wide case is judged by the profile of the plan's first GPU.
JudgedCase judge_case(CaseRecord record, const RunPlan& plan, const Profile& profile);

/// The same without the health rules, for a case that never ran on a GPU.
JudgedCase judge_measurements(CaseRecord record, const CheckInfo& check, const RunPlan& plan, const Profile& profile);

}  // namespace assay
