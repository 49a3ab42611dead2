#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// The run as an OCP Test and Validation 2.0 stream: one JSON artifact a line, a step for each case.
std::string ocp_stream(const Report& report);

}  // namespace assay
