#include "harness/verdict/series.hpp"

#include <algorithm>
#include <cmath>

namespace assay {

void Series::Stretch::absorb(const Stretch& other) {
  if (count == 0) {
    *this = other;
  } else if (other.count > 0) {
    *this = {count + other.count, seconds_sum + other.seconds_sum, sum + other.sum, std::min(min, other.min),
             std::max(max, other.max)};
  }
}

void Series::add(double seconds, double value) {
  if (!std::isfinite(seconds) || !std::isfinite(value)) {
    return;
  }
  seconds = std::max(seconds, 0.0);  // the wall clock may have been set back
  while (seconds / stretch_seconds_ >= kMostPoints) {
    halve();
  }
  const auto index = static_cast<std::size_t>(seconds / stretch_seconds_);
  stretches_.resize(std::max(stretches_.size(), index + 1));
  stretches_[index].absorb({1, seconds, value, value, value});
}

void Series::halve() {
  std::vector<Stretch> wider((stretches_.size() + 1) / 2);
  for (std::size_t index = 0; index < stretches_.size(); ++index) {
    wider[index / 2].absorb(stretches_[index]);
  }
  stretches_ = std::move(wider);
  stretch_seconds_ *= 2;
}

std::vector<SeriesPoint> Series::points() const {
  std::vector<SeriesPoint> points;
  for (const Stretch& stretch : stretches_) {
    if (stretch.count > 0) {
      points.push_back({stretch.seconds_sum / stretch.count, stretch.sum / stretch.count, stretch.min, stretch.max});
    }
  }
  return points;
}

}  // namespace assay
