#pragma once

#include "harness/model/report.hpp"

namespace assay {

std::string report_json(const Report& report);

}  // namespace assay
