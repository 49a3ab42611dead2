#pragma once

#include "kernels/per_sm.hpp"

// Patterns through the storage inside each SM.

namespace assay::kernels {

struct StorageJob {
  std::uint32_t seed;
  std::uint32_t rounds;
};

/// Keeps 7/8 of the register file full of changing data; the kernel's own variables are in the rest.
void run_registers(const SmLaunch& launch, const StorageJob& job);
WarpChecksums expected_registers(const StorageJob& job);

/// Each round fills all of the launch's shared memory with a random pattern or its inverse, and other threads read
/// it back this many times.
inline constexpr std::uint32_t kSharedReads = 64;
void run_shared_memory(const SmLaunch& launch, const StorageJob& job);
WarpChecksums expected_shared_memory(const StorageJob& job, std::size_t shared_bytes);

}  // namespace assay::kernels
