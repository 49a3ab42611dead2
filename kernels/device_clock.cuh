#pragma once

#include <cstdint>

namespace assay::kernels {

/// A timer that all SMs share and that does not follow their clock.
__device__ inline std::uint64_t nanoseconds_now() {
  std::uint64_t now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
  return now;
}

}  // namespace assay::kernels
