#pragma once

#include <array>

#include "kernels/bits.hpp"

namespace assay::kernels {

struct Mismatch {
  std::uint64_t offset;  ///< Of the 4-byte word.
  std::uint32_t expected;
  std::uint32_t observed;
};

/// Lives in device memory and starts as zeros. It counts every wrong word, and keeps the first few to arrive.
struct MismatchLog {
  static constexpr std::size_t kCapacity = 16;
  unsigned long long count;
  std::array<Mismatch, kCapacity> first;

#ifdef __CUDACC__
  __device__ void compare(std::uint64_t offset, std::uint32_t expected, std::uint32_t observed) {
    if (expected != observed) {
      if (const unsigned long long slot = atomicAdd(&count, 1); slot < kCapacity) {
        first[slot] = {offset, expected, observed};
      }
    }
  }
#endif
};

}  // namespace assay::kernels
