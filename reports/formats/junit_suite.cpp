#include <fmt/format.h>

#include <algorithm>

#include "harness/support/text.hpp"
#include "reports/formats/junit.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

std::string finding_line(const Finding& finding, const std::string& case_gpu, const RunPlan& plan) {
  return fmt::format("{} {}: {}", finding_label(finding.verdict),
                     gpu_label(plan, finding.gpu.empty() ? case_gpu : finding.gpu), finding_text(finding));
}

JunitCase case_test(const JudgedCase& judged, const RunPlan& plan) {
  const CaseId& id = judged.record.id;
  JunitCase test{.name = case_name(judged, plan),
                 .verdict = judged.verdict,
                 .seconds = judged.record.seconds,
                 .message = judged.record.not_applicable};
  if (const auto worst = std::ranges::find(judged.findings, judged.verdict, &Finding::verdict);
      worst != judged.findings.end()) {
    test.message = finding_line(*worst, id.gpu, plan);
  }
  for (const Finding& finding : judged.findings) {
    test.details += finding_line(finding, id.gpu, plan) + "\n";
  }
  test.output = test.details;
  for (const JudgedMetric& metric : judged.metrics) {
    const std::string line = fmt::format("{} {}\n", name_of(metric.verdict), metric_text(metric));
    test.output += line;
    test.details += metric.verdict > Verdict::pass ? line : "";
  }
  if (const Gpu* gpu = plan.find_gpu(id.gpu)) {
    test.details += identity_text(*gpu) + "\n";
  }
  return test;
}

JunitCase finding_test(const Finding& finding, const RunPlan& plan) {
  const std::string line = finding_line(finding, "", plan);
  return {.name = fmt::format("run.{} {}", finding.code, slot_of(plan, finding.gpu)),
          .verdict = finding.verdict,
          .message = line,
          .details = line,
          .output = line};
}

std::vector<std::pair<std::string, std::string>> properties(const Report& report) {
  const RunPlan& plan = report.plan;
  std::vector<std::pair<std::string, std::string>> all{{"verdict", std::string(name_of(report.verdict))},
                                                       {"headline", report.headline},
                                                       {"plan", std::string(name_of(plan.plan))},
                                                       {"suite_version", plan.suite_version},
                                                       {"driver", driver_version(report).value_or("unknown")},
                                                       {"seed", std::to_string(plan.seed)},
                                                       {"complete", fmt::to_string(report.complete)},
                                                       {"injected", fmt::to_string(report.injected)},
                                                       {"partial", join(report.partial, "; ")},
                                                       {"not_covered", join(report.not_covered, "; ")}};
  for (const GpuReport& each : report.gpus) {
    all.emplace_back("gpu " + each.gpu.pci, identity_text(each.gpu));
  }
  for (const Origin& origin : threshold_files(report)) {
    all.emplace_back("thresholds " + origin.file, "sha256 " + origin.sha256);
  }
  return all;
}

}  // namespace

JunitSuite junit_suite(const Report& report) {
  JunitSuite suite{report.plan.host, report.plan.started, report.seconds, properties(report), {}};
  for (const JudgedCase& judged : report.cases) {
    suite.cases.push_back(case_test(judged, report.plan));
  }
  for (const Finding& finding : report.findings) {
    suite.cases.push_back(finding_test(finding, report.plan));
  }
  // A run in which nothing but NA ran has no red case of its own.
  if (exit_code(report.verdict) != 0 &&
      std::ranges::none_of(suite.cases, [](const JunitCase& test) { return test.verdict >= Verdict::error; })) {
    suite.cases.push_back({.name = "run.verdict node",
                           .verdict = std::max(report.verdict, Verdict::error),
                           .message = report.headline,
                           .details = report.headline});
  }
  return suite;
}

}  // namespace assay
