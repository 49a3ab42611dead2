#pragma once

#include "reports/fleet/fleet.hpp"

namespace assay {

/// Holds each installed board against the others of its model (rates, firmware, limits) and against its own past.
void add_comparisons(Fleet& fleet);

}  // namespace assay
