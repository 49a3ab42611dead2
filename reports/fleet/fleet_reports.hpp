#pragma once

#include "reports/console.hpp"
#include "reports/fleet/fleet.hpp"

namespace assay {

/// "node07 0000:18:00.0 serial 1650123"
std::string where_text(const FleetFinding& found);

/// Findings cut to a length that a person can read.
struct Excerpt {
  struct Row {
    FleetFinding found;
    std::string others;  ///< "and 500 more alike", for a warning that many have word for word.
  };
  std::vector<Row> rows;
  std::size_t left_out = 0;
};
Excerpt excerpt_of(const std::vector<FleetFinding>& findings, std::size_t most_rows);

/// The findings, then the headline.
std::string fleet_text(const Fleet& fleet, Style style);
std::string fleet_json(const Fleet& fleet);
std::string fleet_html(const Fleet& fleet);

/// Writes fleet.json, fleet.html, fleet.csv and junit.xml into `folder`.
void write_fleet_reports(const Fleet& fleet, const Path& folder);

}  // namespace assay
