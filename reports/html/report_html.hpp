#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// One page that needs no script and no other file.
std::string report_html(const Report& report);

}  // namespace assay
