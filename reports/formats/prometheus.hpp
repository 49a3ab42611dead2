#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// Gauges in the text format that node_exporter's textfile collector reads.
std::string prometheus_text(const Report& report);

}  // namespace assay
