#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// Firmware, part number and settings, as the inventory check read them. All empty if it did not.
Configuration configuration_of(const Report& report, const Gpu& gpu);

}  // namespace assay
