#pragma once

#include "reports/fleet/fleet.hpp"

namespace assay {

/// One board's values of one method. A change of workload or parameters starts another track.
struct Track {
  const Method* method = nullptr;
  std::vector<std::pair<const RunDigest*, double>> values;  ///< Oldest first.

  /// The median of the first few values before the latest. Empty for a track of one value.
  std::optional<double> baseline() const;
};

std::vector<Track> tracks_of(const Board& board);
/// The latest value of each metric, by its key.
std::map<std::string_view, Value> latest_values(const Board& board);
/// How far `value` is behind `reference`, where 50 means half the rate or twice the time. Negative when ahead.
double percent_behind(const Method& method, double value, double reference);

}  // namespace assay
