#include "harness/verdict/judge_metric.hpp"

#include <algorithm>
#include <cmath>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/verdict/judge.hpp"

namespace assay {
namespace {

/// Room for the timer's grain and for a clock a step above the one that the device reports.
constexpr double kPeakTolerance = 1.05;

struct Miss {
  Verdict verdict;
  double bound;
  bool below;
};

std::optional<Miss> first_miss(double value, const Limit& limit) {
  if (limit.min && value < *limit.min) {
    return Miss{Verdict::fail, *limit.min, true};
  }
  if (limit.max && value > *limit.max) {
    return Miss{Verdict::fail, *limit.max, false};
  }
  if (limit.warn_min && value < *limit.warn_min) {
    return Miss{Verdict::warn, *limit.warn_min, true};
  }
  if (limit.warn_max && value > *limit.warn_max) {
    return Miss{Verdict::warn, *limit.warn_max, false};
  }
  return std::nullopt;
}

std::string key_of(const CaseRecord& record, const JudgedMetric& metric) {
  return record.id.check + "." + metric.info.name;
}

std::string with_unit(const std::string& number, const std::string& unit) {
  return unit.empty() || unit == "count" ? number : fmt::format("{}{}{}", number, unit == "%" ? "" : " ", unit);
}

std::string describe(const Miss& miss, const CaseRecord& record, const JudgedMetric& metric, const RunPlan& plan) {
  std::string value = format_number(metric.measurement.value);
  std::string bound = format_number(miss.bound);
  if (value == bound) {
    value = fmt::format("{:.8g}", metric.measurement.value);
    bound = fmt::format("{:.8g}", miss.bound);
  }
  const bool fails = miss.verdict == Verdict::fail;
  const std::string& place = metric.measurement.location;
  const Gpu* gpu = plan.find_gpu(record.id.gpu);
  return fmt::format("{} {}{} is {} {}, the {} in {}, on {}", key_of(record, metric),
                     with_unit(value, metric.info.unit), place.empty() ? "" : " (" + place + ")",
                     miss.below ? "below" : "above", with_unit(bound, metric.info.unit),
                     !fails ? "warning limit" : (miss.below ? "minimum" : "maximum"),
                     (fails ? metric.limit->origin : metric.limit->warn_origin).file,
                     gpu != nullptr ? fmt::format("GPU {} ({})", gpu->index, gpu->pci) : "this node");
}

/// A failing value is evidence against the GPU only if nothing else explains it.
void allow_for_circumstances(Finding& finding, const CaseRecord& record, const MetricInfo& metric) {
  const auto blame_set_up = [&](Verdict verdict, const char* code, std::string_view cause) {
    finding.verdict = verdict;
    finding.action = Action::fix_environment;
    finding.code = code;
    finding.message = fmt::format("{}: {}", cause, finding.message);
  };
  const bool host_side = is_host_side(metric);
  if (record.gpu_shared) {
    blame_set_up(Verdict::error, "busy", "busy, another process used the GPU");
  } else if (host_side && record.host_shared) {
    blame_set_up(Verdict::warn, "host-busy", "other GPUs shared the host");
  } else if (host_side && std::ranges::count(record.findings, "unbound", &Finding::code) > 0) {
    blame_set_up(Verdict::error, "unbound", "could not bind to the GPU's NUMA node");
  } else if (metric.bound == Bound::exact && metric.name.find("cover") != std::string::npos) {
    blame_set_up(Verdict::error, "coverage", "too little was tested");
  }
}

Finding implausible(const CaseRecord& record, const JudgedMetric& metric, std::string_view reason) {
  return {Verdict::error, Action::fix_environment, "implausible",
          fmt::format("{} {} is an implausible measurement, {}", key_of(record, metric),
                      with_unit(format_number(metric.measurement.value), metric.info.unit), reason)};
}

}  // namespace

std::optional<Finding> impossible_value(const CaseRecord& record, const JudgedMetric& metric) {
  const std::string& unit = metric.info.unit;
  if (!std::isfinite(metric.measurement.value)) {
    return implausible(record, metric, "as it is not a finite number");
  }
  if ((is_rate(metric.info) || unit == "ms" || unit == "us" || unit == "ns") && metric.measurement.value <= 0) {
    return implausible(record, metric, "as it shows no work done");
  }
  return std::nullopt;
}

std::optional<Finding> above_peak(const CaseRecord& record, const JudgedMetric& metric) {
  const std::optional<double>& peak = metric.measurement.peak;
  if (!peak || !(*peak > 0) || metric.measurement.value <= kPeakTolerance * *peak) {
    return std::nullopt;
  }
  return implausible(record, metric, "above the physical peak of " + with_unit(format_number(*peak), metric.info.unit));
}

std::optional<double> margin_of(double value, const Limit& limit) {
  std::optional<double> margin;
  const auto consider = [&](std::optional<double> bound, double sign) {
    if (bound && *bound != 0) {
      const double room = 100 * sign * (value - *bound) / std::abs(*bound);
      margin = std::min(margin.value_or(room), room);
    }
  };
  consider(limit.min, 1);
  consider(limit.max, -1);
  return margin;
}

std::optional<Finding> missed_limit(const CaseRecord& record, const JudgedMetric& metric, const RunPlan& plan) {
  const auto miss = first_miss(metric.measurement.value, *metric.limit);
  if (!miss) {
    return std::nullopt;
  }
  const bool fails = miss->verdict == Verdict::fail;
  Finding finding{.verdict = miss->verdict,
                  .action = fails ? Action::inspect : Action::none,
                  .code = kLimitMissed,
                  .message = describe(*miss, record, metric, plan),
                  .location = metric.measurement.location};
  if (fails) {
    allow_for_circumstances(finding, record, metric.info);
  }
  return finding;
}

}  // namespace assay
