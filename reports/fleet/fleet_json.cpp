#include <fmt/format.h>

#include "harness/journal/json.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/text.hpp"
#include "reports/fleet/fleet_reports.hpp"
#include "reports/fleet/history.hpp"

namespace assay {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFleetFormat = 1;

Json finding_json(const FleetFinding& found) {
  Json json = found.finding;
  json["host"] = found.host;
  json["check"] = found.check;
  json["pci"] = found.pci;
  if (found.board != nullptr) {
    json["gpu"] = found.board->gpu().uuid;
    json["serial"] = or_null<Json>(found.board->gpu().serial);
    json["follows"] = found.blame;
  }
  json["history"] = trimmed(found.history);
  json["run"] = found.run != nullptr ? Json(found.run->folder.native()) : Json();
  return json;
}

Json run_json(const RunDigest& run) {
  return {{"folder", run.folder.native()},
          {"started", format_time(run.started)},
          {"plan", run.plan},
          {"verdict", run.verdict},
          {"headline", run.headline},
          {"complete", run.complete},
          {"injected", run.injected},
          {"partial", run.partial},
          {"counts", run.counts}};
}

Json host_json(const std::pair<const std::string, Host>& entry) {
  const auto& [name, host] = entry;
  Json json{{"host", name},
            {"verdict", host.verdict},
            {"deciding_run", host.deciding != nullptr ? Json(host.deciding->folder.native()) : Json()},
            {"runs", Json::array()}};
  for (const RunDigest* run : host.runs) {
    json["runs"].push_back(run_json(*run));
  }
  return json;
}

Json track_json(const Track& track) {
  Json json{{"metric", track.method->key}, {"workload", track.method->workload}};
  for (const auto& [run, value] : track.values) {
    json["values"].push_back(Json::array({std::llround(run->started), value}));
  }
  if (const auto baseline = track.baseline()) {
    json["drift_percent"] =
        std::round(100 * percent_behind(*track.method, track.values.back().second, *baseline)) / 100;
  }
  return json;
}

Json board_json(const std::pair<const std::string, Board>& entry) {
  const Board& board = entry.second;
  Json json = board.gpu();
  json["serial"] = or_null<Json>(board.gpu().serial);
  json["host"] = board.host();
  json["verdict"] = board.verdict;
  json["installed"] = board.installed;
  for (const auto& [run, digest] : board.sightings) {
    json["history"].push_back({{"started", format_time(run->started)},
                               {"host", run->host},
                               {"pci", digest->gpu.pci},
                               {"plan", run->plan},
                               {"verdict", digest->verdict}});
  }
  Json::object_t values;
  for (const auto& [key, latest] : latest_values(board)) {
    values.emplace_back(key, latest.value);
  }
  json["values"] = std::move(values);
  if (board.sightings.size() > 1) {
    json["tracks"] = Json::array();
    for (const Track& track : tracks_of(board)) {
      json["tracks"].push_back(track_json(track));
    }
  }
  return json;
}

Json distribution_json(const Distribution& each) {
  return {{"model", each.model},
          {"metric", each.method->key},
          {"unit", each.method->info.unit},
          {"workload", each.method->workload},
          {"statistics", each.summary}};
}

Json version_json(const VersionCount& each) {
  return {{"model", each.model}, {"part", each.part}, {"version", each.version}, {"gpus", each.count}};
}

/// An item a line, each turned to text at once: the tree of a whole fleet would take many times the file's size.
template <typename Items, typename Convert>
void add_list(std::string& text, const char* name, const Items& items, const Convert& convert) {
  text += fmt::format(",\n\"{}\":[", name);
  const char* separator = "\n";
  for (const auto& item : items) {
    text.append(std::exchange(separator, ",\n")).append(dump_json(convert(item)));
  }
  text += "]";
}

}  // namespace

std::string fleet_json(const Fleet& fleet) {
  std::string text = dump_json(Json{{"schema_version", kFleetFormat},
                                    {"verdict", fleet.verdict},
                                    {"headline", fleet.headline},
                                    {"required_plan", or_null<Json>(fleet.required_plan)}});
  text.pop_back();
  add_list(text, "findings", fleet.findings, finding_json);
  add_list(text, "earlier_failures", fleet.earlier, finding_json);
  add_list(text, "hosts", fleet.hosts, host_json);
  add_list(text, "versions", fleet.versions, version_json);
  add_list(text, "distributions", fleet.distributions, distribution_json);
  add_list(text, "gpus", fleet.boards, board_json);
  text += "}\n";
  return text;
}

}  // namespace assay
