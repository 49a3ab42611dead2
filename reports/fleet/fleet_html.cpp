#include <fmt/format.h>

#include <algorithm>

#include "harness/support/clock.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"
#include "reports/fleet/fleet_reports.hpp"
#include "reports/fleet/history.hpp"
#include "reports/html/figure.hpp"

namespace assay {
namespace {

// Lists are cut to keep the page usable for a fleet of any size; fleet.json has them whole.
constexpr std::size_t kMostRows = 500;
constexpr std::size_t kMostHistories = 100;
constexpr std::size_t kMostStays = 12;

View finding_view(const Excerpt::Row& row) {
  const FleetFinding& found = row.found;
  return {{"verdict", name_of(found.finding.verdict)},
          {"host", found.host},
          {"pci", found.pci},
          {"others", row.others},
          {"serial", found.board != nullptr ? found.board->gpu().serial.value_or(found.board->gpu().uuid) : ""},
          {"cause", cause_text(found.finding)},
          {"history", trimmed(found.history)},
          {"run", found.run != nullptr ? found.run->folder.native() : ""},
          {"action", action_text(found.finding)}};
}

View findings_view(const std::vector<FleetFinding>& findings, const char* title) {
  const Excerpt excerpt = excerpt_of(findings, kMostRows);
  View rows = View::array();
  std::ranges::transform(excerpt.rows, std::back_inserter(rows), finding_view);
  return {{"title", title},
          {"rows", std::move(rows)},
          {"left_out", excerpt.left_out > 0 ? View(excerpt.left_out) : View()}};
}

View hosts_view(const Fleet& fleet, bool passing) {
  View list = View::array();
  for (const auto& [name, host] : fleet.hosts) {
    if (passing != (host.verdict == Verdict::pass)) {
      continue;
    }
    View boards = View::array();
    for (const Board* board : host.boards) {
      boards.push_back({{"verdict", name_of(board->verdict)},
                        {"hint", fmt::format("{} {} {}", name_of(board->verdict), board->gpu().pci,
                                             board->gpu().serial.value_or(""))}});
    }
    list.push_back(
        {{"name", name}, {"verdict", name_of(host.verdict)}, {"notable", !passing}, {"boards", std::move(boards)}});
  }
  return list;
}

/// The rates on the chip over the nights, each against its own first value.
View drift_figure(const Board& board) {
  constexpr std::size_t kMostCurves = 4;
  std::vector<Track> tracks = tracks_of(board);
  std::erase_if(tracks,
                [](const Track& track) { return track.method->info.bound != Bound::chip || track.values.size() < 2; });
  const auto share = [](const Track& track, double value) {
    return 100 - percent_behind(*track.method, value, track.values.front().second);
  };
  std::ranges::stable_sort(tracks, {}, [&](const Track& track) { return share(track, track.values.back().second); });
  LinePlot plot{.title = "The rates that fell most, % of their first value", .x_title = "days"};
  for (const Track& track : std::span(tracks).first(std::min(tracks.size(), kMostCurves))) {
    Curve& curve = plot.curves.emplace_back(Curve{.name = track.method->key});
    for (const auto& [run, value] : track.values) {
      curve.points.push_back({(run->started - board.sightings.front().run->started) / 86400, share(track, value)});
    }
  }
  return plot.curves.empty() ? View() : line_figure(std::move(plot));
}

/// Runs in a row with the same slot and verdict are one stay.
View stays_view(const Board& board) {
  View stays = View::array();
  for (const auto& [run, digest] : board.sightings) {
    const std::string slot = run->host + " " + digest->gpu.pci;
    if (stays.empty() || stays.back()["slot"] != slot || stays.back()["verdict"] != name_of(digest->verdict)) {
      stays.push_back(
          {{"slot", slot}, {"verdict", name_of(digest->verdict)}, {"from", format_time(run->started)}, {"runs", 0}});
    }
    stays.back()["runs"] = stays.back()["runs"].get<int>() + 1;
  }
  stays.erase(stays.begin(), stays.end() - static_cast<std::ptrdiff_t>(std::min(stays.size(), kMostStays)));
  return stays;
}

/// The boards with a past to tell: those that failed, drifted, moved, left or took another's place.
View histories_view(const Fleet& fleet) {
  std::vector<const Board*> boards;
  for (const auto& [uuid, board] : fleet.boards) {
    const Sighting& first = board.sightings.front();
    const bool troubled = std::ranges::any_of(
        board.sightings, [](const Sighting& each) { return each.digest->verdict == Verdict::fail; });
    const bool moved = first.run->host != board.host() || first.digest->gpu.pci != board.gpu().pci;
    const bool newcomer = first.run != fleet.hosts.at(first.run->host).runs.front();
    if (!board.installed || moved || newcomer ||
        (board.sightings.size() > 1 && (troubled || board.verdict > Verdict::pass))) {
      boards.push_back(&board);
    }
  }
  std::ranges::stable_sort(boards, std::greater{}, &Board::verdict);
  View list = View::array();
  for (const Board* board : std::span(boards).first(std::min(boards.size(), kMostHistories))) {
    list.push_back({{"verdict", name_of(board->verdict)},
                    {"serial", board->gpu().serial.value_or(board->gpu().uuid)},
                    {"place", board->installed ? board->host() + " " + board->gpu().pci : "taken out"},
                    {"open", list.size() < 3},
                    {"stays", stays_view(*board)},
                    {"drift", drift_figure(*board)}});
  }
  return list;
}

View models_view(const Fleet& fleet) {
  std::map<std::string, View> models;
  for (const VersionCount& each : fleet.versions) {
    models[each.model]["versions"].push_back({{"part", each.part}, {"version", each.version}, {"count", each.count}});
  }
  for (const auto& [model, method, all] : fleet.distributions) {
    const double worst = method->info.better == Better::higher ? all.min : all.max;
    models[model]["metrics"].push_back({{"key", method->key},
                                        {"workload", method->workload},
                                        {"count", all.count},
                                        {"median", quantity_text(all.median, method->info.unit)},
                                        {"range", format_number(all.min) + " to " + format_number(all.max)},
                                        {"worst", percent_text(0 - percent_behind(*method, worst, all.median))}});
  }
  View list = View::array();
  for (auto& [name, model] : models) {
    model["name"] = name;
    list.push_back(std::move(model));
  }
  return list;
}

}  // namespace

std::string fleet_html(const Fleet& fleet) {
  constexpr std::size_t kMostHostsUnfolded = 256;
  const auto& runs = fleet.collection.runs;
  View lists = View::array();
  if (!fleet.findings.empty()) {
    lists.push_back(findings_view(fleet.findings, "What to do"));
  }
  if (!fleet.earlier.empty()) {
    lists.push_back(findings_view(fleet.earlier, "Earlier failures"));
  }
  return render_page("fleet", {{"verdict", name_of(fleet.verdict)},
                               {"headline", after_verdict(fleet.headline)},
                               {"required_plan", fleet.required_plan ? name_of(*fleet.required_plan) : "any"},
                               {"runs", runs.size()},
                               {"latest", runs.empty() ? "none" : format_time(runs.back().started)},
                               {"version", suite_version()},
                               {"lists", std::move(lists)},
                               {"troubled_hosts", hosts_view(fleet, false)},
                               {"passing_hosts", hosts_view(fleet, true)},
                               {"few_hosts", fleet.hosts.size() <= kMostHostsUnfolded},
                               {"histories", histories_view(fleet)},
                               {"models", models_view(fleet)}});
}

}  // namespace assay
