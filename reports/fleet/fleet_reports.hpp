#pragma once

#include "reports/console.hpp"
#include "reports/fleet/fleet.hpp"

namespace assay {

/// "node07 0000:18:00.0 serial 1650123"
std::string where_text(const FleetFinding& found);

/// The findings, then the headline.
std::string fleet_text(const Fleet& fleet, Style style);
std::string fleet_json(const Fleet& fleet);
std::string fleet_html(const Fleet& fleet);

/// Writes fleet.json, fleet.html, fleet.csv and junit.xml into `folder`.
void write_fleet_reports(const Fleet& fleet, const Path& folder);

}  // namespace assay
