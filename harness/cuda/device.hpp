#pragma once

#include "harness/model/gpu.hpp"
#include "kernels/basic.hpp"

namespace assay {

/// What CUDA says about a GPU.
struct Device {
  int ordinal = 0;
  int architecture = 0;  ///< 90 for compute capability 9.0.
  unsigned sm_count = 0;
  double max_clock_hz = 0;
  double memory_clock_hz = 0;
  int memory_bus_bits = 0;
  int fp32_to_fp64_ratio = 1;
  std::size_t total_bytes = 0;
  std::size_t l2_bytes = 0;
  std::size_t shared_bytes_per_sm = 0;
  std::size_t shared_bytes_per_block = 0;
  int numa_node = -1;
  bool shares_host_memory = false;
  bool coherent_host_link = false;
  bool can_prefetch = false;
  kernels::CodeFeatures code;

  /// Later CUDA calls of this thread go to this GPU.
  void make_current() const;
  /// The share of its memory that the suite may take: on a GPU that lives in host memory, what the host can spare.
  std::uint64_t usable_bytes() const;
};

/// Finds the GPU by its UUID, makes it current, and shows that it can run this build's kernels.
Device open_device(const Gpu& gpu);

}  // namespace assay
