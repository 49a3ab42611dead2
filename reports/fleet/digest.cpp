#include "reports/fleet/digest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reports/readings.hpp"

namespace assay {
namespace {

std::string workload_text(const JudgedCase& judged, const RunPlan& plan) {
  std::string text = fmt::format("workload {}", judged.workload);
  const auto check = std::ranges::find(plan.checks, judged.record.id.check, &CheckInfo::name);
  if (check == plan.checks.end()) {
    return text;
  }
  for (const ParameterInfo& parameter : check->parameters) {
    const auto value = judged.record.parameters.find(parameter.name);
    if (parameter.changes_workload && value != judged.record.parameters.end()) {
      text += fmt::format(", {}={}", parameter.name, value->second);
    }
  }
  return text;
}

bool speaks_of_board(const JudgedCase& judged, const JudgedMetric& metric) {
  const Bound bound = metric.info.bound;
  const bool disturbed = judged.record.host_shared && (bound == Bound::link || bound == Bound::host);
  return metric.verdict != Verdict::na && metric.verdict != Verdict::error && bound != Bound::exact &&
         !judged.record.gpu_shared && !disturbed && std::isfinite(metric.measurement.value);
}

GpuDigest gpu_digest(const GpuReport& each, const Report& report, Methods& methods) {
  GpuDigest digest{.gpu = each.gpu, .verdict = each.verdict, .limits_sha256 = each.profile.sha256};
  digest.inforom = configuration_of(report, each.gpu).inforom;
  if (report.injected || !each.gpu.partition.empty()) {
    return digest;
  }
  for (const JudgedCase& judged : report.cases) {
    if (judged.record.id.gpu != each.gpu.uuid) {
      continue;
    }
    const std::string workload = workload_text(judged, report.plan);
    for (const JudgedMetric& metric : judged.metrics) {
      if (speaks_of_board(judged, metric)) {
        const std::string key = judged.record.id.check + "." + metric.info.name;
        digest.values.push_back({methods.intern({key, workload, metric.info}), metric.measurement.value});
      }
    }
  }
  return digest;
}

std::set<std::string> judged_checks(const Report& report) {
  std::set<std::string> checks;
  for (const auto& cases : cases_by_check(report)) {
    if (std::ranges::all_of(cases, [](const JudgedCase* judged) {
          return judged->verdict != Verdict::error && judged->record.changed_workload.empty();
        })) {
      checks.insert(cases.front()->record.id.check);
    }
  }
  return checks;
}

}  // namespace

const Method* Methods::intern(Method method) {
  const std::scoped_lock lock(mutex_);
  return &*methods_.insert(std::move(method)).first;
}

RunDigest digest_of(const Report& report, const Path& folder, Methods& methods) {
  const RunPlan& plan = report.plan;
  RunDigest digest{.folder = folder,
                   .host = plan.host,
                   .plan = plan.plan,
                   .started = plan.started,
                   .seconds = report.seconds,
                   .seed = plan.seed,
                   .verdict = report.verdict,
                   .headline = report.headline,
                   .complete = report.complete,
                   .injected = report.injected || plan.plan == Plan::prove,
                   .partial = report.partial,
                   .driver = driver_version(report),
                   .findings = all_findings(report),
                   .judged = judged_checks(report)};
  std::erase_if(digest.findings, [](const CheckFinding& each) { return each.finding.verdict < Verdict::warn; });
  digest.findings.shrink_to_fit();
  for (const GpuReport& each : report.gpus) {
    digest.gpus.push_back(gpu_digest(each, report, methods));
  }
  return digest;
}

}  // namespace assay
