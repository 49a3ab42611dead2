#include "harness/verdict/judge_run.hpp"

#include <algorithm>
#include <ranges>

#include "harness/health/rules.hpp"
#include "harness/journal/journal.hpp"
#include "harness/limits/sibling_check.hpp"
#include "harness/limits/threshold_files.hpp"
#include "harness/support/errors.hpp"
#include "harness/verdict/coverage.hpp"
#include "harness/verdict/headline.hpp"
#include "harness/verdict/judge.hpp"
#include "harness/verdict/run_record.hpp"
#include "harness/verdict/siblings.hpp"

namespace assay {
namespace {

template <typename T>
void append(std::vector<T>& to, std::vector<T> more) {
  std::ranges::move(more, std::back_inserter(to));
}

std::vector<GpuReport> gpu_reports(const RunPlan& plan, const RunRecord& run) {
  std::vector<GpuReport> gpus;
  for (std::size_t index = 0; index < plan.gpus.size(); ++index) {
    gpus.push_back({.gpu = plan.gpus[index], .profile = profile_for(plan.thresholds, plan.gpus[index])});
    for (const auto& [name, series] : run.series[index]) {
      gpus.back().series[name] = series.points();
    }
  }
  return gpus;
}

/// Of two results of one case the worse stands. Only a resumed burn-in may clear an ERROR, which its stop left.
void merge_repeat(JudgedCase& result, JudgedCase repeat, Plan plan) {
  const bool resumed = plan == Plan::burn_in && result.verdict == Verdict::error;
  if (resumed || repeat.verdict >= result.verdict) {
    std::swap(result, repeat);
  }
  for (Finding& finding : repeat.findings) {
    if (finding.verdict == Verdict::fail &&
        std::ranges::count(result.findings, finding.message, &Finding::message) == 0) {
      result.findings.push_back(std::move(finding));
    }
  }
}

Profile node_profile(const Report& report) {
  return report.gpus.empty() ? profile_for(report.plan.thresholds, {}) : report.gpus.front().profile;
}

std::map<CaseId, JudgedCase> judge_results(std::vector<CaseRecord> records, const Report& report) {
  const Profile node = node_profile(report);
  std::map<CaseId, JudgedCase> results;
  for (CaseRecord& record : records) {
    const auto gpu = std::ranges::find(report.gpus, record.id.gpu, [](const GpuReport& each) { return each.gpu.uuid; });
    JudgedCase judged = judge_case(std::move(record), report.plan, gpu != report.gpus.end() ? gpu->profile : node);
    const auto [entry, first] = results.try_emplace(judged.record.id);
    if (first) {
      entry->second = std::move(judged);
    } else {
      merge_repeat(entry->second, std::move(judged), report.plan.plan);
    }
  }
  return results;
}

JudgedCase missing_result(const PlannedCase& planned, bool started) {
  return {.record = {.id = planned.id},
          .injection = planned.injection,
          .verdict = Verdict::error,
          .findings = {{Verdict::error, Action::fix_environment, "no-result",
                        check_and_round(planned.id) + (started ? " started but left no result" : " never started")}}};
}

void add_cases(Report& report, RunRecord& run) {
  auto results = judge_results(std::move(run.cases), report);
  // With no GPU, the one finding that says why is clearer than the same error for each check.
  const bool nothing_to_run_on = report.gpus.empty() && worst_verdict(run.findings) >= Verdict::error;
  report.complete = run.last_moment == Moment::finished;
  for (const PlannedCase& planned : report.plan.cases) {
    if (auto result = results.extract(planned.id)) {
      report.cases.push_back(std::move(result.mapped()));
      continue;
    }
    report.complete = false;
    if (!nothing_to_run_on) {
      report.cases.push_back(missing_result(planned, run.started.contains(planned.id)));
    }
  }
  for (auto& [id, unplanned] : results) {
    report.cases.push_back(std::move(unplanned));
  }
}

/// Adds the findings that say more than the report does. The monitor sees again what the cases saw, and a case
/// journals a finding at once as well as in its result.
void add_new_findings(Report& report, std::vector<Finding> findings, bool same_message_only) {
  for (Finding& finding : findings) {
    const auto repeats = [&](const Finding& told, const std::string& own_gpu) {
      return told.code == finding.code && (told.gpu.empty() ? own_gpu : told.gpu) == finding.gpu &&
             told.verdict >= finding.verdict && (!same_message_only || told.message == finding.message);
    };
    const auto case_tells = [&](const JudgedCase& judged) {
      return std::ranges::any_of(judged.findings,
                                 [&](const Finding& told) { return repeats(told, judged.record.id.gpu); });
    };
    const auto run_tells = [&](const Finding& told) { return told.message == finding.message && repeats(told, ""); };
    if (std::ranges::none_of(report.cases, case_tells) && std::ranges::none_of(report.findings, run_tells)) {
      report.findings.push_back(std::move(finding));
    }
  }
}

void add_monitoring(Report& report, std::vector<Boot> boots) {
  for (Boot& boot : boots) {
    add_new_findings(report, judge_monitoring(boot.first, boot.last, boot.events, report.plan, node_profile(report)),
                     false);
    append(report.events, std::move(boot.events));
    if (boot.first.time > 0) {
      if (!report.before) {
        report.before = std::move(boot.first);
      }
      report.after = std::move(boot.last);
    }
  }
}

/// A pass must show that work was done, to the end.
void add_omissions(Report& report, std::optional<Moment> last_moment) {
  const auto add = [&](const char* code, const char* message) {
    report.findings.push_back({Verdict::error, Action::fix_environment, code, message});
  };
  if (worst_verdict(report.findings) == Verdict::error) {
    return;
  }
  if (last_moment == Moment::stopped) {
    add("unfinished", "the run was stopped before its end");
  } else if (last_moment != Moment::finished) {
    add("unfinished", "the run did not finish: it was killed, the node went down, or it is still going");
  } else if (report.cases.empty() && worst_verdict(report.findings) != Verdict::fail) {
    add("nothing-ran", "the run has no case at all");
  } else if (!report.cases.empty() &&
             std::ranges::max(report.cases | std::views::transform(&JudgedCase::verdict)) == Verdict::na) {
    add("nothing-ran", "nothing was tested, as no selected check applies to this hardware");
  }
}

Verdict verdict_of(const Gpu& gpu, const Report& report) {
  Verdict verdict = Verdict::na;
  const auto weigh = [&](const std::vector<Finding>& findings, bool own_case) {
    for (const Finding& finding : findings) {
      if (finding.gpu.empty() ? own_case : finding.gpu == gpu.uuid || finding.gpu == gpu.pci) {
        verdict = std::max(verdict, finding.verdict);
      }
    }
  };
  for (const JudgedCase& judged : report.cases) {
    const bool own_case = judged.record.id.gpu == gpu.uuid;
    weigh(judged.findings, own_case);
    if (judged.verdict != Verdict::na && (own_case || judged.record.id.gpu.empty())) {
      verdict = std::max(verdict, Verdict::pass);
    }
  }
  weigh(report.findings, false);
  return verdict == Verdict::na ? Verdict::error : verdict;
}

void conclude(Report& report) {
  report.verdict = worst_verdict(report.findings);
  for (const JudgedCase& judged : report.cases) {
    report.verdict = std::max(report.verdict, judged.verdict);
  }
  for (GpuReport& gpu : report.gpus) {
    gpu.verdict = verdict_of(gpu.gpu, report);
  }
  report.partial = why_partial(report);
  report.not_covered = not_covered_by(report);
  report.headline = headline_of(report);
}

}  // namespace

Report judge_run(const Path& run, std::span<const Path> layers) {
  RunPlan plan = read_plan(run);
  add_layers(plan.thresholds, plan.gpus, layers, plan.checks);
  return judge_run(run, std::move(plan));
}

Report judge_run(const Path& run, RunPlan run_plan) {
  Report report{.plan = std::move(run_plan)};
  RunPlan& plan = report.plan;
  plan.checks = with_sibling_check(plan.checks);

  RunRecord record = read_run_record(run, plan);
  report.seconds = record.last_time - plan.started;
  report.injected = std::ranges::any_of(plan.cases, [](const PlannedCase& each) { return each.injection.has_value(); });
  report.gpus = gpu_reports(plan, record);
  add_cases(report, record);
  append(report.cases, judge_siblings(report));
  add_new_findings(report, std::move(record.findings), true);
  add_omissions(report, record.last_moment);
  add_monitoring(report, std::move(record.boots));
  append(report.findings, shared_causes(report));
  conclude(report);
  return report;
}

}  // namespace assay
