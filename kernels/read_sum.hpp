#pragma once

#include "kernels/bits.hpp"

namespace assay::kernels {

inline constexpr int kMaxUnroll = 16;

/// How a summing read is laid out. The defaults are within 1% of the fastest on the H100 and on the H200.
struct ReadShape {
  std::size_t operand_bytes = 16;  ///< 1, 2, 4, 8 or 16.
  int unroll = 6;                  ///< Loads in flight in each thread, up to kMaxUnroll.
  unsigned threads = 512;          ///< In each block; a multiple of 32.
  unsigned blocks = 0;             ///< 0 gives each block a piece of 16 to 128 KiB.
};

/// Adds `count` operands to `*sum`, as random_sum does on the CPU. `data` is aligned to the operand.
void read_sum(cudaStream_t stream, const std::byte* data, std::uint64_t count, const ReadShape& shape,
              unsigned long long* sum);

/// Adds `count` 16-byte operands `repeats` times over, past L1: a small buffer then comes from L2.
void reread_sum(cudaStream_t stream, const std::byte* data, std::uint64_t count, unsigned repeats,
                unsigned long long* sum);

}  // namespace assay::kernels
