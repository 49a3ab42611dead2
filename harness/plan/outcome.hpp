#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// Judges a record by the plan's own threshold files.
class CaseJudge {
 public:
  explicit CaseJudge(const RunPlan& plan) : plan_(plan) {}
  JudgedCase operator()(CaseRecord record);

 private:
  const RunPlan& plan_;
  std::map<std::string, Profile> profiles_;
};

/// A case's result in brief.
struct Outcome {
  Verdict verdict = Verdict::error;
  std::string cause;  ///< Empty for a pass.
};
Outcome outcome_of(const JudgedCase& judged);

/// The record of a case that could not be run, or whose worker left none.
CaseRecord record_of_obstacle(const CaseId& id, Finding obstacle);

}  // namespace assay
