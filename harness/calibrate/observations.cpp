#include "harness/calibrate/observations.hpp"

#include <algorithm>

#include "harness/health/rules.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/verdict/judge.hpp"

namespace assay {
namespace {

void require_no_trouble(const std::string& name, const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    if (finding.verdict >= Verdict::error && finding.code != kNoLimit) {
      throw InputError("{} is not a good run: {}: {}", name, name_of(finding.verdict), finding.message);
    }
  }
}

void require_good(const std::string& name, const Report& report) {
  if (report.injected) {
    throw InputError("{} is not a good run: faults were injected into it", name);
  }
  require_no_trouble(name, report.findings);
  for (const JudgedCase& judged : report.cases) {
    const CaseRecord& record = judged.record;
    require_no_trouble(name, judged.findings);
    if (!record.changed_workload.empty()) {
      throw InputError("{} changed the parameters of {} ({}), and limits are for the default ones", name,
                       record.id.check, join(record.changed_workload, ", "));
    }
    if (record.gpu_shared) {
      throw InputError("{} is not a good run: another process used the GPU during {}", name, record.id.check);
    }
  }
  for (const Gpu& gpu : report.plan.gpus) {
    if (!gpu.partition.empty()) {
      throw InputError("{} tested a MIG slice, and limits are for whole boards", name);
    }
  }
}

}  // namespace

void Observations::add(const std::string& name, const Report& report) {
  require_good(name, report);
  if (report.gpus.empty() || !runs_.emplace(report.plan.host, report.plan.started).second) {
    return;  // a glob over a folder of runs also matches the link to the latest
  }
  for (const GpuReport& gpu : report.gpus) {
    require_alike(name, "the GPU's device id", lower_case(gpu.gpu.pci_device_id));
    cards_.insert(gpu.gpu.uuid);
  }
  example_ = report.gpus.front();
  for (const JudgedCase& judged : report.cases) {
    require_alike(name, judged, report.plan);
    add_values(judged, example_.profile);
  }
}

void Observations::require_alike(const std::string& name, const std::string& what, const std::string& value) {
  const Condition& first = conditions_.try_emplace(what, Condition{value, name}).first->second;
  if (first.value != value) {
    throw InputError("the runs are not alike: {} is {} in {}, but {} in {}", what, first.value, first.run, value, name);
  }
}

void Observations::require_alike(const std::string& name, const JudgedCase& judged, const RunPlan& plan) {
  const CaseRecord& record = judged.record;
  require_alike(name, "the workload version of " + record.id.check, std::to_string(judged.workload));
  // Each plan has defaults of its own, and the limits hold for them all.
  for (const ParameterInfo& parameter : std::ranges::find(plan.checks, record.id.check, &CheckInfo::name)->parameters) {
    if (parameter.changes_workload && record.parameters.contains(parameter.name)) {
      require_alike(name, fmt::format("{}.{} in the plan {}", record.id.check, parameter.name, name_of(plan.plan)),
                    record.parameters.at(parameter.name));
    }
  }
  if (record.conditions && record.conditions->power_limit_w) {
    require_alike(name, "the power limit", format_number(*record.conditions->power_limit_w) + " W");
  }
  if (const auto& link = record.health.link_under_traffic; link && link->max_generation && link->width) {
    require_alike(name, "the PCIe link", fmt::format("Gen{} x{}", *link->max_generation, *link->width));
  }
}

void Observations::add_values(const JudgedCase& judged, const Profile& profile) {
  const CaseRecord& record = judged.record;
  for (const JudgedMetric& metric : judged.metrics) {
    const MetricInfo& info = metric.info;
    if (!info.needs_limit || metric.verdict == Verdict::na || (record.host_shared && is_host_side(info))) {
      continue;
    }
    // Floors are written for the model's own link, as they are scaled to the slot again when they are applied.
    const bool scaled = info.bound == Bound::link && info.better == Better::higher;
    const double share = scaled ? link_share(record.health.link_under_traffic, profile) : 1;
    Observed& observed = metrics_[record.id.check + "." + info.name];
    observed.metric = info;
    observed.workload = judged.workload;
    observed.by_card[record.id.gpu.empty() ? example_.gpu.uuid : record.id.gpu].push_back(metric.measurement.value /
                                                                                          share);
    if (metric.measurement.peak) {
      observed.peaks.push_back(*metric.measurement.peak / share);
    }
  }
}

}  // namespace assay
