#include "reports/fleet/comparisons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/limits/sibling_check.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/grouped.hpp"
#include "harness/support/text.hpp"
#include "reports/fleet/history.hpp"

namespace assay {
namespace {

using Boards = std::vector<const Board*>;

constexpr std::size_t kFewestForMedian = 3;
constexpr std::size_t kFewestForSpread = 10;
constexpr double kSpreads = 5;

/// Per cent behind at which a value is reported.
struct Tolerance {
  double outlier = INFINITY;
  double failure = INFINITY;
  double drift = INFINITY;
};

/// Healthy cards differ by up to 1.5% on the chip, by their silicon and airflow under the power cap, and by tens of
/// per cent in whatever the host takes part in.
Tolerance tolerance_of(const MetricInfo& metric) {
  if (!metric.needs_limit) {
    return {};
  }
  if (!is_rate(metric) || metric.bound == Bound::host) {
    return {.outlier = 50};
  }
  if (metric.bound == Bound::link) {
    return {.outlier = 30, .drift = 30};
  }
  return metric.bound == Bound::chip ? Tolerance{.outlier = 2.5, .failure = 10, .drift = 2}
                                     : Tolerance{.outlier = 8, .drift = 8};
}

struct Lag {
  Verdict verdict = Verdict::warn;
  double percent = 0;
  std::string message;
};

/// One slow board is one finding, led by the metric that is furthest behind.
void report_lags(Fleet& fleet, const Board& board, const char* code, const std::vector<Lag>& lags) {
  if (!lags.empty()) {
    const Lag worst = std::ranges::max(lags, {}, [](const Lag& lag) { return std::pair(lag.verdict, lag.percent); });
    const std::string more =
        lags.size() > 1 ? fmt::format("; so too {}", counted(lags.size() - 1, "other metric")) : "";
    fleet.findings.push_back(on_board(board, {worst.verdict, Action::inspect, code, worst.message + more}));
  }
}

std::string lag_text(const Method& method, double value, double percent) {
  return fmt::format("{} is {}, {:.1f}% behind", method.key, quantity_text(value, method.info.unit), percent);
}

void add_outliers(Fleet& fleet, const Boards& boards) {
  std::map<const Method*, std::vector<std::pair<std::size_t, double>>> samples;
  for (std::size_t index = 0; index < boards.size(); ++index) {
    for (const auto& [key, latest] : latest_values(*boards[index])) {
      samples[latest.method].emplace_back(index, latest.value);
    }
  }
  std::vector<std::vector<Lag>> lags(boards.size());
  for (const auto& [method, by_board] : samples) {
    std::vector<double> values;
    std::ranges::transform(by_board, std::back_inserter(values), [](const auto& each) { return each.second; });
    const Summary all = summarize(std::move(values));
    fleet.distributions.push_back({boards.front()->gpu().name, method, all});
    const Tolerance tolerance = tolerance_of(method->info);
    const double scatter = all.count < kFewestForSpread ? 0 : 100 * kSpreads * all.spread / all.median;
    for (const auto& [index, value] : by_board) {
      const double behind = percent_behind(*method, value, all.median);
      if (all.count >= kFewestForMedian && behind > std::max(tolerance.outlier, scatter)) {
        lags[index].push_back({behind > tolerance.failure ? Verdict::fail : Verdict::warn, behind,
                               fmt::format("{} the median {} of {} GPUs of its model", lag_text(*method, value, behind),
                                           format_number(all.median), all.count)});
      }
    }
  }
  for (std::size_t index = 0; index < boards.size(); ++index) {
    report_lags(fleet, *boards[index], "outlier", lags[index]);
  }
}

void add_drift(Fleet& fleet, const Board& board) {
  const auto latest = latest_values(board);
  std::vector<Lag> lags;
  for (const Track& track : tracks_of(board)) {
    const Method& method = *track.method;
    const double value = track.values.back().second;
    const double baseline = track.baseline().value_or(value);
    const double behind = percent_behind(method, value, baseline);
    if (latest.at(method.key).method == &method && behind > tolerance_of(method.info).drift) {
      lags.push_back({Verdict::warn, behind,
                      fmt::format("{} the {} of this board's first runs, from {}", lag_text(method, value, behind),
                                  format_number(baseline), format_time(track.values.front().first->started))});
    }
  }
  report_lags(fleet, board, "drift", lags);
}

struct Part {
  const char* name;
  const char* code;
  bool of_host;  ///< The same for all of a host's GPUs, so it is reported once a host.
  std::optional<std::string> (*version)(const Sighting&);
};

constexpr std::array kParts{
    Part{"VBIOS", "mixed-firmware", false, [](const Sighting& seen) { return seen.digest->gpu.vbios; }},
    Part{"InfoROM", "mixed-firmware", false, [](const Sighting& seen) { return seen.digest->inforom; }},
    Part{"driver", "mixed-driver", true, [](const Sighting& seen) { return seen.run->driver; }},
    Part{"set of limits", "mixed-limits", true, [](const Sighting& seen) {
           return seen.run->counts ? std::optional(seen.digest->limits_sha256.substr(0, 12)) : std::nullopt;
         }}};

void add_odd_versions(Fleet& fleet, const Boards& boards, const Part& part) {
  std::map<std::string, Boards> by_version;
  for (const Board* board : boards) {
    const auto known = std::find_if(board->sightings.rbegin(), board->sightings.rend(), part.version);
    if (known != board->sightings.rend()) {
      by_version[*part.version(*known)].push_back(board);
    }
  }
  const auto usual = std::ranges::max_element(by_version, {}, [](const auto& each) { return each.second.size(); });
  std::set<std::string> hosts_told;
  for (const auto& [version, holders] : by_version) {
    fleet.versions.push_back({boards.front()->gpu().name, part.name, version, holders.size()});
    if (version == usual->first) {
      continue;
    }
    const Finding finding{Verdict::warn, Action::fix_configuration, part.code,
                          fmt::format("the {} is {}, where {} of the {} GPUs of this model have {}", part.name, version,
                                      usual->second.size(), boards.size(), usual->first)};
    for (const Board* board : holders) {
      if (!part.of_host) {
        fleet.findings.push_back(on_board(*board, finding));
      } else if (hosts_told.insert(board->host()).second) {
        fleet.findings.push_back({.finding = finding, .host = board->host()});
      }
    }
  }
}

/// A board that is behind the fleet is behind its neighbours too, which is no second finding.
void drop_sibling_warnings(std::vector<FleetFinding>& findings) {
  std::set<const Board*> outliers;
  for (const FleetFinding& each : findings) {
    if (each.finding.code == "outlier") {
      outliers.insert(each.board);
    }
  }
  std::erase_if(findings, [&](const FleetFinding& each) {
    return each.check == sibling_check().name && each.finding.verdict == Verdict::warn && outliers.contains(each.board);
  });
}

}  // namespace

void add_comparisons(Fleet& fleet) {
  Boards installed;
  for (const auto& [name, host] : fleet.hosts) {
    installed.insert(installed.end(), host.boards.begin(), host.boards.end());
  }
  for (const Boards& model : grouped(installed, [](const Board* board) { return board->gpu().pci_device_id; })) {
    add_outliers(fleet, model);
    for (const Part& part : kParts) {
      add_odd_versions(fleet, model, part);
    }
  }
  for (const Board* board : installed) {
    if (board->sightings.size() > 1) {
      add_drift(fleet, *board);
    }
  }
  drop_sibling_warnings(fleet.findings);
  std::ranges::sort(fleet.distributions, {}, [](const Distribution& each) {
    return std::tie(each.model, each.method->key, each.method->workload);
  });
}

}  // namespace assay
