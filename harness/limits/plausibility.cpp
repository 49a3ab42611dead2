#include "harness/limits/plausibility.hpp"

#include <algorithm>

#include "harness/limits/validate.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// How much looser than the model's own a limit may be.
constexpr double kLoosestFactor = 10;
/// A host may deliver a few per cent of the link's peak and be well.
constexpr double kLeastShareOfPeak = 0.02;

/// What the models say of one limit.
struct References {
  std::vector<double> peaks;
  std::vector<double> bounds;
};

bool may_meet(const Layer& layer, const Layer& model) {
  return std::ranges::any_of(model.pci_device_ids,
                             [&](const std::string& id) { return layer.applies_to({.pci_device_id = id}); });
}

References references_for(const std::string& key, const MetricInfo& metric, const Layer& layer,
                          std::span<const Layer> models) {
  References references;
  for (const Layer& model : models) {
    if (const auto found = model.limits.find(key); found != model.limits.end() && may_meet(layer, model)) {
      if (found->second.peak) {
        references.peaks.push_back(*found->second.peak);
      }
      if (const auto& bound = failing_bound(found->second, metric.better)) {
        references.bounds.push_back(*bound);
      }
    }
  }
  if (const auto& own = layer.limits.at(key).peak) {
    references.peaks = {*own};
  }
  return references;
}

/// Why a working GPU and a broken one would both pass. Empty if they would not.
std::string why_too_loose(double bound, const MetricInfo& metric, const References& references) {
  const bool floor = metric.better == Better::higher;
  if (floor && is_rate(metric) && bound <= 0) {
    return "any rate is above it";
  }
  if (floor && !references.peaks.empty() && bound < kLeastShareOfPeak * std::ranges::min(references.peaks)) {
    return "the peak is " + format_number(std::ranges::min(references.peaks));
  }
  if (references.bounds.empty()) {
    return "";
  }
  const double loosest = floor ? std::ranges::min(references.bounds) : std::ranges::max(references.bounds);
  const bool far = floor ? bound * kLoosestFactor < loosest : bound > loosest * kLoosestFactor;
  return far && loosest > 0 ? "the model's own is " + format_number(loosest) : "";
}

}  // namespace

std::vector<std::string> check_plausibility(const Layer& layer, std::span<const Layer> models,
                                            std::span<const CheckInfo> checks) {
  const auto metrics = metrics_by_key(checks);
  std::vector<std::string> doubts;
  for (const auto& [key, limit] : layer.limits) {
    const MetricInfo& metric = metrics.at(key);
    const References references = references_for(key, metric, layer, models);
    const std::optional<double> floor = std::max(limit.min, limit.warn_min);
    if (floor && !references.peaks.empty() && *floor > std::ranges::max(references.peaks)) {
      throw InputError("{}: '{}' has a floor of {} {}, above the physical peak of {}", layer.origin.file, key, *floor,
                       metric.unit, format_number(std::ranges::max(references.peaks)));
    }
    if (const auto& bound = failing_bound(limit, metric.better)) {
      if (const std::string reason = why_too_loose(*bound, metric, references); !reason.empty()) {
        doubts.push_back(fmt::format(
            "{}: '{}' has a limit of {} {}, so {} that it could not fail: {}. Is the unit right?", layer.origin.file,
            key, *bound, metric.unit, metric.better == Better::higher ? "low" : "high", reason));
      }
    }
  }
  return doubts;
}

}  // namespace assay
