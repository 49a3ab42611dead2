#pragma once

#include "harness/health/policy.hpp"

namespace assay {

/// Whether the GPU is a module on a baseboard, and not a card.
bool on_baseboard(const Gpu& gpu, const NodeReading& node);

/// Whether the run leaves out GPUs that work or that it may not open. A GPU that is not under test is then another
/// job's, and otherwise one that is too broken to test.
bool is_narrowed(const NodeReading& node);

/// The content of a threshold file that declares one fact of the platform.
std::string declaration(std::string_view key, int value);

/// The GPUs that are not under test because they are broken: lost, hung, or absent from the driver.
void judge_untested(const NodeReading& node, std::vector<Finding>& findings);

/// The counts of GPUs that are expected, on the bus, in the driver and in CUDA.
void judge_counts(const NodeReading& node, const Policy& policy, std::vector<Finding>& findings);

/// SM count, memory size, firmware, power limit and ECC mode.
void judge_configuration(const GpuReading& reading, const NodeReading& node, const Policy& policy,
                         const Findings& findings);

}  // namespace assay
