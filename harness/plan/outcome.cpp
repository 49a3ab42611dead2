#include "harness/plan/outcome.hpp"

#include <algorithm>

#include "harness/limits/threshold_files.hpp"
#include "harness/support/clock.hpp"
#include "harness/verdict/judge.hpp"

namespace assay {

JudgedCase CaseJudge::operator()(CaseRecord record) {
  const auto [profile, is_new] = profiles_.try_emplace(record.id.gpu);
  if (is_new) {
    const Gpu* gpu = plan_.find_gpu(record.id.gpu);
    profile->second = profile_for(plan_.thresholds, gpu != nullptr ? *gpu : plan_.gpus.at(0));
  }
  return judge_case(std::move(record), plan_, profile->second);
}

Outcome outcome_of(const JudgedCase& judged) {
  const auto worst = std::ranges::find(judged.findings, judged.verdict, &Finding::verdict);
  const bool has_cause = judged.verdict > Verdict::pass && worst != judged.findings.end();
  return {.verdict = judged.verdict, .cause = has_cause ? worst->message : judged.record.not_applicable};
}

CaseRecord record_of_obstacle(const CaseId& id, Finding obstacle) {
  return {.id = id, .started = wall_time(), .findings = {std::move(obstacle)}};
}

}  // namespace assay
