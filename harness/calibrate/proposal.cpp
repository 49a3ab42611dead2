#include "harness/calibrate/proposal.hpp"

#include <algorithm>
#include <cmath>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

constexpr double kLeastDeviations = 6;

struct Healthy {
  double median;
  double spread;
};

/// How far from the median the limits stand, as shares of it.
struct Room {
  double fail;
  double most;  ///< A wide spread may stretch `fail` this far, beyond which the limit would miss what it is for.
  std::optional<double> warn;
};

/// Each card counts once, however often it ran.
Healthy healthy_of(const Observed& observed) {
  std::vector<double> cards;
  std::vector<double> from_own_card;
  for (const auto& [card, values] : observed.by_card) {
    cards.push_back(median(values));
    if (values.size() > 1) {
      std::ranges::transform(values, std::back_inserter(from_own_card),
                             [&](double value) { return value - cards.back(); });
    }
  }
  const Summary between = summarize(cards);
  const double within = from_own_card.empty() ? 0 : summarize(from_own_card).spread;
  // Two cards cannot tell a wide spread from one bad card.
  return {between.median, std::hypot(cards.size() > 2 ? between.spread : 0, within)};
}

Room room_for(const Observed& observed, double healthy) {
  const MetricInfo& metric = observed.metric;
  const bool floor = metric.better == Better::higher;
  const double most = floor ? 0.9 : 9;
  if (metric.bound == Bound::link && floor) {
    // A link at half speed must fail, and that can carry up to half the peak.
    const double half_speed = observed.peaks.empty() ? 0 : std::ranges::max(observed.peaks) / 2;
    return {.fail = 0.3, .most = std::clamp(1 - half_speed / healthy, 0.3, 0.4), .warn = 0.2};
  }
  if (is_host_side(metric)) {
    return floor ? Room{2.0 / 3, most, 0.25} : Room{2, most, 1.0 / 3};
  }
  if (metric.bound == Bound::exact) {
    return {0.015, most};  // an SM 3% slow must fail
  }
  return {metric.bound == Bound::sustained ? 0.09 : 0.045, most};
}

double rounded(double value) { return parse_number(format_number(value)); }

bool misses(double value, double bound, Better better) {
  return better == Better::higher ? value < bound : value > bound;
}

void note_cards_that_miss(const Observed& observed, double bound, std::vector<std::string>& notes) {
  for (const auto& [card, values] : observed.by_card) {
    const auto missed =
        std::ranges::find_if(values, [&](double value) { return misses(value, bound, observed.metric.better); });
    if (missed != values.end()) {
      notes.push_back(
          fmt::format("{} gave {} and would fail the limit of {}", card, format_number(*missed), format_number(bound)));
    }
  }
}

}  // namespace

Proposal propose_limit(const Observed& observed) {
  const MetricInfo& metric = observed.metric;
  const bool sm_lag = metric.name.starts_with("slowest_sm");
  if (metric.bound == Bound::exact && !sm_lag) {
    return {};
  }
  Healthy healthy = healthy_of(observed);
  if (metric.unit == "%") {
    healthy.median = std::min(healthy.median, 100.0);  // power may overshoot its limit, but no card has to
  }
  const Room room = room_for(observed, healthy.median);
  // An SM's lag is near zero when healthy, so its room is in points of per cent.
  const double scale = sm_lag ? 100 : std::abs(healthy.median);
  const double quiet = kLeastDeviations * healthy.spread;
  const double distance = std::clamp(quiet, room.fail * scale, room.most * scale);
  const double sign = metric.better == Better::higher ? -1 : 1;
  const double bound = rounded(healthy.median + sign * distance);
  if (sm_lag && metric.fallback_limit && misses(bound, *metric.fallback_limit, metric.better)) {
    return {};
  }

  Limit limit{.unit = metric.unit,
              .workload = observed.workload,
              .basis = Basis::measured,
              .source = fmt::format("median {}, robust deviation {}, from {}", format_number(healthy.median),
                                    format_number(healthy.spread), counted(observed.by_card.size(), "card"))};
  failing_bound(limit, metric.better) = bound;
  if (room.warn) {
    const double warn_distance = std::min(std::max(quiet / 2, *room.warn * scale), distance);
    warning_bound(limit, metric.better) = rounded(healthy.median + sign * warn_distance);
  }
  if (!observed.peaks.empty()) {
    limit.peak = rounded(std::ranges::max(observed.peaks));
  }

  Proposal proposal{.limit = std::move(limit)};
  if (quiet > room.fail * scale) {
    proposal.notes.push_back(
        fmt::format("the values spread widely, so the limit of {} is {} robust deviations from the median of {}, and "
                    "looser than usual",
                    format_number(bound), format_number(distance / healthy.spread), format_number(healthy.median)));
  }
  note_cards_that_miss(observed, bound, proposal.notes);
  return proposal;
}

}  // namespace assay
