#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// Judges what a case observed. The live GoogleTest case and every report use this one function.
/// A node-wide case is judged by the profile of the plan's first GPU.
JudgedCase judge_case(CaseRecord record, const RunPlan& plan, const Profile& profile);

}  // namespace assay
