#include "harness/verdict/judge.hpp"

#include <algorithm>

#include "harness/health/rules.hpp"
#include "harness/limits/threshold_files.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/verdict/applied_limit.hpp"
#include "harness/verdict/judge_metric.hpp"

namespace assay {
namespace {

/// Judges a case's metrics one by one. What concerns several of them becomes one finding at the end.
class MetricsJudge {
 public:
  MetricsJudge(const CaseRecord& record, const CheckInfo& check, const RunPlan& plan, const Profile& profile)
      : record_(record), check_(check), plan_(plan), profile_(profile) {
    const Gpu* gpu = plan.find_gpu(record.id.gpu);
    slice_ = gpu != nullptr && !gpu->partition.empty();
  }

  JudgedMetric judge(const Measurement& measurement) {
    const auto declared = std::ranges::find(check_.metrics, measurement.name, &MetricInfo::name);
    JudgedMetric metric{.info = declared != check_.metrics.end()
                                    ? *declared
                                    : MetricInfo{.name = measurement.name, .needs_limit = false},
                        .measurement = measurement};
    if (!measurement.not_applicable.empty()) {
      metric.verdict = Verdict::na;
    } else if (auto impossible = impossible_value(record_, metric)) {
      add(metric, std::move(impossible));
    } else if (metric.info.bound != Bound::exact && (slice_ || !record_.changed_workload.empty())) {
      metric.verdict = Verdict::warn;
      unjudged_ = true;
    } else if (auto too_fast = above_peak(record_, metric)) {
      add(metric, std::move(too_fast));
    } else {
      hold_against_limit(metric);
    }
    return metric;
  }

  std::vector<Finding> findings() && {
    report_unmeasured();
    report_unjudged();
    report_lacking(fallen_back_, lacking_verdict(Backing::fallback), "so only a rough fallback was applied to");
    report_lacking(unlimited_, lacking_verdict(Backing::nothing), "and there is no fallback for");
    return std::move(findings_);
  }

 private:
  void add(JudgedMetric& metric, std::optional<Finding> finding) {
    if (finding) {
      metric.verdict = std::max(metric.verdict, finding->verdict);
      findings_.push_back(std::move(*finding));
    }
  }

  Verdict lacking_verdict(Backing backing) const {
    return backing == Backing::fallback && !is_strict(plan_.plan) ? Verdict::warn : Verdict::error;
  }

  void hold_against_limit(JudgedMetric& metric) {
    static const Profile kNoFiles;  // their counts are those of a whole board
    const double share = metric.info.bound == Bound::link ? link_share(record_.health.link_under_traffic, profile_) : 1;
    AppliedLimit applied = limit_for(check_, metric.info, metric.measurement, slice_ ? kNoFiles : profile_, share);
    if (applied.backing != Backing::agreed) {
      metric.verdict = lacking_verdict(applied.backing);
      (applied.backing == Backing::fallback ? fallen_back_ : unlimited_).push_back(metric.info.name);
      stale_workload_ = applied.stale_workload ? applied.stale_workload : stale_workload_;
    }
    metric.limit = std::move(applied.limit);
    if (!metric.limit) {
      return;
    }
    metric.margin = margin_of(metric.measurement.value, *metric.limit);
    if (metric.info.name == "mismatches" && std::ranges::count(record_.findings, kMismatch, &Finding::code) > 0) {
      metric.verdict = Verdict::fail;  // the case's own finding says more, and no limit excuses it
    } else {
      add(metric, missed_limit(record_, metric, plan_));
    }
  }

  void report_unmeasured() {
    if (!record_.not_applicable.empty() || worst_verdict(record_.findings) >= Verdict::error) {
      return;
    }
    std::vector<std::string> names;
    for (const MetricInfo& metric : check_.metrics) {
      const bool expected = metric.bound == Bound::exact || record_.changed_workload.empty();
      if (expected && std::ranges::count(record_.measurements, metric.name, &Measurement::name) == 0) {
        names.push_back(metric.name);
      }
    }
    if (!names.empty()) {
      findings_.push_back({Verdict::error, Action::fix_environment, "not-measured",
                           fmt::format("{} did not measure {}", check_.name, join(names, ", "))});
    }
  }

  void report_unjudged() {
    if (!record_.not_applicable.empty()) {
      return;
    }
    if (slice_ && unjudged_) {
      findings_.push_back({Verdict::warn, Action::none, "not-judged",
                           fmt::format("{} was not judged on its rates, as the GPU is a MIG slice", check_.name)});
    } else if (!record_.changed_workload.empty()) {
      findings_.push_back({Verdict::warn, Action::none, "not-judged",
                           fmt::format("{} was not judged on its rates, as no limit holds for the changed {}",
                                       check_.name, join(record_.changed_workload, ", "))});
    }
  }

  void report_lacking(const std::vector<std::string>& metrics, Verdict verdict, std::string_view consequence) {
    if (metrics.empty()) {
      return;
    }
    std::string reason =
        profile_.model ? "the files for the " + *profile_.model + " have none" : "the model is unknown";
    if (stale_workload_) {
      reason = fmt::format("the files' are for workload {} and this is workload {}", *stale_workload_, check_.workload);
    }
    findings_.push_back({verdict, Action::fix_configuration, kNoLimit,
                         fmt::format("no limit for {}, as {}, {} {}; write limits from known-good runs with "
                                     "`gpu-assay calibrate`",
                                     check_.name, reason, consequence, join(metrics, ", "))});
  }

  const CaseRecord& record_;
  const CheckInfo& check_;
  const RunPlan& plan_;
  const Profile& profile_;
  bool slice_ = false;
  bool unjudged_ = false;
  std::optional<int> stale_workload_;
  std::vector<std::string> fallen_back_;
  std::vector<std::string> unlimited_;
  std::vector<Finding> findings_;
};

void add_findings(JudgedCase& judged, std::vector<Finding> findings) {
  std::ranges::move(findings, std::back_inserter(judged.findings));
  const auto absent = [](const JudgedMetric& metric) { return metric.verdict == Verdict::na; };
  const bool not_applicable =
      !judged.record.not_applicable.empty() || (!judged.metrics.empty() && std::ranges::all_of(judged.metrics, absent));
  const Verdict worst = worst_verdict(judged.findings);
  judged.verdict = not_applicable && worst == Verdict::pass ? Verdict::na : worst;
}

}  // namespace

JudgedCase judge_measurements(CaseRecord record, const CheckInfo& check, const RunPlan& plan, const Profile& profile) {
  JudgedCase judged{.record = std::move(record), .workload = check.workload};
  judged.findings = judged.record.findings;
  MetricsJudge judge(judged.record, check, plan, profile);
  for (const Measurement& measurement : judged.record.measurements) {
    judged.metrics.push_back(judge.judge(measurement));
  }
  add_findings(judged, std::move(judge).findings());
  return judged;
}

JudgedCase judge_case(CaseRecord record, const RunPlan& plan, const Profile& profile) {
  const auto check = std::ranges::find(plan.checks, record.id.check, &CheckInfo::name);
  if (check == plan.checks.end()) {
    throw InputError("there is a result of '{}', a check that the run's plan does not describe", record.id.check);
  }
  JudgedCase judged = judge_measurements(std::move(record), *check, plan, profile);
  const auto profile_of = [&](const Gpu& gpu) { return profile_for(plan.thresholds, gpu); };
  add_findings(judged, judge_health(judged.record, plan, profile, profile_of));
  if (const auto planned = std::ranges::find(plan.cases, judged.record.id, &PlannedCase::id);
      planned != plan.cases.end()) {
    judged.injection = planned->injection;
  }
  return judged;
}

}  // namespace assay
