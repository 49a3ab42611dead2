#pragma once

#include "harness/health/policy.hpp"

namespace assay {

/// An idle link drops to generation 1, so the generation in use is judged only `under_traffic`.
void judge_host_link(const PcieLink& link, bool under_traffic, const Policy& policy, const Findings& findings);

void judge_nvlinks(const GpuReading& reading, const NodeReading& node, const Policy& policy, const Findings& findings);

/// The NVSwitches and network cards that the platform declares.
void judge_bus_devices(const Bus& bus, const Policy& policy, std::vector<Finding>& findings);

}  // namespace assay
