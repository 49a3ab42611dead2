#include "harness/burn/schedule.hpp"

#include <algorithm>
#include <cmath>

namespace assay {
namespace {

/// The mixed phase draws the most power and tests memory too, so it gets most of the time.
double weight_of(Phase phase) { return phase == Phase::mixed ? 12 : 1; }

}  // namespace

Schedule::Schedule(std::vector<Phase> phases, double duration, double cycle)
    : phases_(std::move(phases)), duration_(duration), cycle_(duration / std::max(1.0, std::round(duration / cycle))) {}

Schedule::Window Schedule::window_after(double loaded) const {
  // Longer windows keep a long burn's journal small, and still show a dip of a minute.
  const double length = duration_ <= 600 ? 1 : 10;
  double total_weight = 0;
  for (const Phase phase : phases_) {
    total_weight += weight_of(phase);
  }
  constexpr double kRounding = 1e-6;
  auto phase = phases_.begin();
  double phase_end = (std::floor((loaded + kRounding) / cycle_) + weight_of(*phase) / total_weight) * cycle_;
  while (phase_end <= loaded + kRounding && phase + 1 != phases_.end()) {
    phase_end += weight_of(*++phase) / total_weight * cycle_;
  }
  const bool closes_phase = phase_end - loaded < 1.5 * length;  // no sliver of a window is left over
  return {.phase = *phase,
          .end = closes_phase ? phase_end : loaded + length,
          .ends_cycle = closes_phase && phase == phases_.end() - 1 && phase_end + kRounding < duration_};
}

}  // namespace assay
