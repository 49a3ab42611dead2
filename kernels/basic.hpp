#pragma once

#include "kernels/bits.hpp"

// Kernels of a few lines, for timing and for launch overhead.

namespace assay::kernels {

/// What the machine code that this GPU loaded was built for, which may be older than the GPU.
struct CodeFeatures {
  int architecture = 0;  ///< 90 for compute capability 9.0.
  bool wgmma = false;
};
void report_code_features(cudaStream_t stream, CodeFeatures* features);

/// Keeps the stream busy and the GPU idle for a while, so that the host can queue timed work behind it.
void hold(cudaStream_t stream, double seconds);

void empty(cudaStream_t stream);

/// Adds one to `count` counters that lie `stride_bytes` apart. With none, it still launches.
void increment(cudaStream_t stream, std::byte* counters, std::size_t count = 1, std::size_t stride_bytes = 4);

}  // namespace assay::kernels
