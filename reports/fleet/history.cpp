#include "reports/fleet/history.hpp"

#include <algorithm>

namespace assay {

std::optional<double> Track::baseline() const {
  constexpr std::size_t kBaselineRuns = 5;
  std::vector<double> first;
  for (std::size_t index = 0; index < kBaselineRuns && index + 1 < values.size(); ++index) {
    first.push_back(values[index].second);
  }
  return first.empty() ? std::nullopt : std::optional(median(std::move(first)));
}

std::vector<Track> tracks_of(const Board& board) {
  std::vector<Track> tracks;
  std::map<const Method*, std::size_t> places;
  for (const Sighting& sighting : board.sightings) {
    for (const auto& [method, value] : sighting.digest->values) {
      const auto [place, added] = places.try_emplace(method, tracks.size());
      (added ? tracks.emplace_back(Track{method}) : tracks[place->second]).values.emplace_back(sighting.run, value);
    }
  }
  return tracks;
}

std::map<std::string_view, Value> latest_values(const Board& board) {
  std::map<std::string_view, Value> latest;
  for (const Sighting& sighting : board.sightings) {
    for (const Value& value : sighting.digest->values) {
      // A rerun with other parameters must not hide the board from the comparison with its peers.
      const auto [place, added] = latest.try_emplace(value.method->key, value);
      if (sighting.run->counts || place->second.method == value.method) {
        place->second = value;
      }
    }
  }
  return latest;
}

double percent_behind(const Method& method, double value, double reference) {
  const double ratio = method.info.better == Better::higher ? value / reference : reference / value;
  return value == reference ? 0 : 100 * (1 - ratio);
}

}  // namespace assay
