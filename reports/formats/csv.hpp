#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// One line. A cell that a spreadsheet would take for a formula gets a leading apostrophe.
std::string csv_line(const std::vector<std::string>& cells);

/// The named tables by file name. The tables of one name share a file, and each row ends with the case it came from.
std::map<std::string, std::string> table_files(const Report& report);

}  // namespace assay
