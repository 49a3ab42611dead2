#include "harness/verdict/applied_limit.hpp"

#include <cmath>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

constexpr const char* kBuiltIn = "the built-in limits";

void scale_floors(Limit& limit, double share) {
  if (share == 1 || !(limit.min || limit.warn_min)) {
    return;
  }
  for (std::optional<double>* floor : {&limit.min, &limit.warn_min}) {
    if (*floor) {
      **floor *= share;
    }
  }
  limit.source += fmt::format("{}scaled to the slot's {}% of the model's link", limit.source.empty() ? "" : "; ",
                              format_number(100 * share));
}

void fall_back(Limit& limit, const MetricInfo& metric, double value, std::string source) {
  failing_bound(limit, metric.better) = value;
  limit.basis = metric.bound == Bound::exact ? Basis::built_in : Basis::fallback;
  limit.source = std::move(source);
  limit.origin = {kBuiltIn};
}

}  // namespace

AppliedLimit limit_for(const CheckInfo& check, const MetricInfo& metric, const Measurement& measurement,
                       const Profile& profile, double link_share) {
  AppliedLimit applied;
  Limit limit{.basis = Basis::built_in, .origin = {kBuiltIn}};
  if (const auto found = profile.limits.find(check.name + "." + metric.name); found != profile.limits.end()) {
    if (found->second.workload.value_or(check.workload) == check.workload) {
      limit = found->second;
    } else {
      applied.stale_workload = found->second.workload;
    }
  }
  limit.unit = metric.unit;
  if (!warning_bound(limit, metric.better) && metric.fallback_warning) {
    warning_bound(limit, metric.better) = metric.fallback_warning;
    limit.warn_origin = {kBuiltIn};
  }

  const bool lacking = !failing_bound(limit, metric.better);
  const bool from_peak = lacking && metric.fallback_fraction && measurement.peak && std::isnormal(*measurement.peak);
  if (lacking && !from_peak && metric.fallback_limit) {
    fall_back(limit, metric, *metric.fallback_limit, "holds for any model");
  }
  if (metric.bound == Bound::link) {
    scale_floors(limit, link_share);
  }
  if (from_peak) {  // not scaled: the peak is that of the link in use
    fall_back(limit, metric, *metric.fallback_fraction * *measurement.peak,
              fmt::format("{}% of this device's peak of {} {}", format_number(100 * *metric.fallback_fraction),
                          format_number(*measurement.peak), metric.unit));
  }

  if (lacking && metric.needs_limit) {
    if (!failing_bound(limit, metric.better)) {
      applied.backing = Backing::nothing;
    } else if (metric.bound != Bound::exact) {
      applied.backing = Backing::fallback;
    }
  }
  if (limit.min || limit.max || limit.warn_min || limit.warn_max) {
    applied.limit = std::move(limit);
  }
  return applied;
}

}  // namespace assay
