#include "harness/limits/validate.hpp"

#include <algorithm>

#include "harness/limits/sibling_check.hpp"
#include "harness/model/unknown.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// Letter case is free, except that "Gb/s" is how people write bits.
bool same_unit(const std::string& given, const std::string& unit) {
  return lower_case(given) == lower_case(unit) && !given.starts_with("Gb");
}

void require_known(const Layer& layer, std::string_view kind, const std::string& name,
                   const std::vector<std::string>& names) {
  if (std::ranges::count(names, name) == 0) {
    throw InputError("{}: unknown {} '{}'; did you mean '{}'?", layer.origin.file, kind, name,
                     nearest_name(name, names));
  }
}

void require_order(const std::string& files, const std::string& key, const Limit& limit) {
  const auto require = [&](const char* low_name, std::optional<double> low, const char* high_name,
                           std::optional<double> high) {
    if (low && high && *low > *high) {
      throw InputError("{}: '{}' has a {} of {} above its {} of {}", files, key, low_name, *low, high_name, *high);
    }
  };
  require("min", limit.min, "max", limit.max);
  require("warn_min", limit.warn_min, "warn_max", limit.warn_max);
}

}  // namespace

std::map<std::string, MetricInfo> metrics_by_key(std::span<const CheckInfo> checks) {
  std::map<std::string, MetricInfo> metrics;
  for (const CheckInfo& check : with_sibling_check(checks)) {
    for (const MetricInfo& metric : check.metrics) {
      metrics[check.name + "." + metric.name] = metric;
    }
  }
  return metrics;
}

void validate(const Layer& layer, std::span<const CheckInfo> checks) {
  const auto metrics = metrics_by_key(checks);
  std::vector<std::string> keys;
  std::ranges::transform(metrics, std::back_inserter(keys), [](const auto& entry) { return entry.first; });
  for (const auto& [key, limit] : layer.limits) {
    require_known(layer, "limit", key, keys);
    const std::string& unit = metrics.at(key).unit;
    if (!limit.unit.empty() && !same_unit(limit.unit, unit)) {
      throw InputError("{}: '{}' has the unit '{}', but is measured in '{}'", layer.origin.file, key, limit.unit, unit);
    }
    require_order(layer.origin.file, key, limit);
  }
  constexpr auto kReadings = enum_names(Reading{});
  for (const auto& [reading, reason] : layer.waivers) {
    require_known(layer, "reading to waive", reading, {kReadings.begin(), kReadings.end()});
  }
}

void validate(const Profile& profile) {
  std::vector<std::string> files;
  std::ranges::transform(profile.layers, std::back_inserter(files), &Origin::file);
  const std::string together = join(files, " with ");
  for (const auto& [key, limit] : profile.limits) {
    require_order(together, key, limit);
  }
}

}  // namespace assay
