#include "harness/verdict/siblings.hpp"

#include <algorithm>
#include <set>

#include "harness/limits/sibling_check.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/verdict/judge.hpp"

namespace assay {
namespace {

/// One rate of one model in one round of the plan.
struct Comparison {
  Bound bound;
  std::string key;
  int round;
  std::string device_id;
  auto operator<=>(const Comparison&) const = default;
};

using RatesByGpu = std::map<std::string, double>;

bool comparable(const MetricInfo& metric) {
  return (metric.bound == Bound::chip || metric.bound == Bound::sustained) && metric.needs_limit && is_rate(metric);
}

/// A metric keeps its limit only when its value is plausible and from the check's own workload on a whole board.
bool trustworthy(const JudgedCase& judged, const JudgedMetric& metric) {
  return metric.limit && !judged.record.gpu_shared && !judged.injection;
}

std::map<Comparison, RatesByGpu> comparisons_in(const Report& report) {
  std::map<Comparison, RatesByGpu> comparisons;
  for (const JudgedCase& judged : report.cases) {
    const CaseId& id = judged.record.id;
    const Gpu* gpu = report.plan.find_gpu(id.gpu);
    for (const JudgedMetric& metric : judged.metrics) {
      if (gpu != nullptr && comparable(metric.info) && trustworthy(judged, metric)) {
        comparisons[{metric.info.bound, id.check + "." + metric.info.name, id.round, gpu->pci_device_id}][id.gpu] =
            metric.measurement.value;
      }
    }
  }
  return comparisons;
}

/// Leaves the GPU itself out of the median: of two GPUs, the slow one would otherwise seem half as far behind.
double percent_behind(const RatesByGpu& rates, const std::string& uuid) {
  std::vector<double> others;
  for (const auto& [gpu, rate] : rates) {
    if (gpu != uuid) {
      others.push_back(rate);
    }
  }
  return std::max(0.0, 100 * (1 - rates.at(uuid) / median(std::move(others))));
}

Measurement furthest_behind(std::string name, Bound bound, const std::map<Comparison, RatesByGpu>& comparisons,
                            const std::string& uuid) {
  Measurement furthest{.name = std::move(name), .not_applicable = "no other GPU of this model gave such a rate"};
  for (const auto& [comparison, rates] : comparisons) {
    if (comparison.bound == bound && rates.size() > 1 && rates.contains(uuid)) {
      furthest.not_applicable.clear();
      if (const double behind = percent_behind(rates, uuid); behind > furthest.value) {
        furthest.value = behind;
        furthest.location = comparison.key;
      }
    }
  }
  return furthest;
}

bool plans_comparable_rates(const RunPlan& plan) {
  return std::ranges::any_of(plan.checks, [&](const CheckInfo& check) {
    return std::ranges::any_of(check.metrics, comparable) &&
           std::ranges::any_of(plan.cases, [&](const PlannedCase& planned) { return planned.id.check == check.name; });
  });
}

}  // namespace

std::vector<JudgedCase> judge_siblings(const Report& report) {
  std::vector<JudgedCase> cases;
  if (report.injected || !plans_comparable_rates(report.plan)) {
    return cases;
  }
  const auto comparisons = comparisons_in(report);
  for (const GpuReport& gpu : report.gpus) {
    CaseRecord record{
        .id = {sibling_check().name, gpu.gpu.uuid},
        .started = report.plan.started + report.seconds,
        .measurements = {furthest_behind("behind", Bound::chip, comparisons, gpu.gpu.uuid),
                         furthest_behind("behind_sustained", Bound::sustained, comparisons, gpu.gpu.uuid)}};
    if (std::ranges::none_of(record.measurements, &std::string::empty, &Measurement::not_applicable)) {
      if (!report.plan.partial.empty()) {
        continue;  // the user asked for other checks, and there is nothing to add
      }
      record.measurements.clear();
      record.not_applicable = "there is no other GPU of this model to compare with";
    }
    cases.push_back(judge_measurements(std::move(record), sibling_check(), report.plan, gpu.profile));
  }
  return cases;
}

std::vector<Finding> shared_causes(const Report& report) {
  std::map<std::string, std::set<std::string>> failing_gpus;
  for (const JudgedCase& judged : report.cases) {
    for (const JudgedMetric& metric : judged.metrics) {
      if (metric.verdict == Verdict::fail && !judged.injection && metric.info.bound != Bound::exact) {
        failing_gpus[judged.record.id.check + "." + metric.info.name].insert(judged.record.id.gpu);
      }
    }
  }
  std::vector<std::string> keys;
  for (const auto& [key, gpus] : failing_gpus) {
    if (gpus.size() > 1 && gpus.size() == report.gpus.size()) {
      keys.push_back(key);
    }
  }
  if (keys.empty()) {
    return {};
  }
  return {
      {Verdict::pass, Action::none, "shared-cause",
       fmt::format("all {} GPUs miss the limit of {}, which points to a shared cause: look at power, cooling, clock "
                   "settings, the host and the limit itself before any board",
                   report.gpus.size(), join(keys, ", "))}};
}

}  // namespace assay
