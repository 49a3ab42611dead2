#include "harness/support/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace assay {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

bool usable(const std::vector<double>& samples) {
  return !samples.empty() && std::ranges::none_of(samples, [](double sample) { return std::isnan(sample); });
}

/// Reorders the samples.
double quantile(std::vector<double>& samples, double fraction) {
  const double rank = fraction * static_cast<double>(samples.size() - 1);
  const auto below = samples.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(samples.begin(), below, samples.end());
  const double weight = rank - std::floor(rank);
  return weight == 0 ? *below : std::lerp(*below, *std::min_element(below + 1, samples.end()), weight);
}

}  // namespace

double median(std::vector<double> samples) { return usable(samples) ? quantile(samples, 0.5) : kNotANumber; }

Summary summarize(std::vector<double> samples) {
  if (!usable(samples)) {
    return {samples.size(), kNotANumber, kNotANumber, kNotANumber, kNotANumber, kNotANumber, kNotANumber};
  }
  Summary summary{.count = samples.size(),
                  .median = quantile(samples, 0.5),
                  .mean = std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size()),
                  .min = std::ranges::min(samples),
                  .max = std::ranges::max(samples),
                  .p99 = quantile(samples, 0.99)};
  for (double& sample : samples) {
    sample = std::abs(sample - summary.median);
  }
  summary.spread = 1.4826 * median(std::move(samples));
  return summary;
}

}  // namespace assay
