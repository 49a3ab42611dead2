#pragma once

#include "harness/health/policy.hpp"

// Each rule passes over the parts that the reading does not have.

namespace assay {

/// Samples are a tenth of a second apart. A slowdown can fail once this many show it.
inline constexpr std::uint64_t kSustainedSamples = 10;

/// Fabric registration, MIG and other users.
void judge_environment(const GpuReading& reading, const Policy& policy, const Findings& findings);
void judge_memory_state(const GpuReading& reading, const Policy& policy, const Findings& findings);
void judge_heat(const GpuReading& reading, const Findings& findings);

}  // namespace assay
