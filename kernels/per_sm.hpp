#pragma once

#include <array>
#include <vector>

#include "kernels/bits.hpp"

// A per-SM kernel runs one block on every SM. All blocks do the same work, so each SM's answer and speed can be
// held against the CPU's answer and against the other SMs.

namespace assay::kernels {

inline constexpr std::size_t kMaxWarps = 32;

struct SmResult {
  std::uint32_t sm;
  std::uint32_t warps;
  std::uint64_t cycles;
  std::uint64_t nanoseconds;
  std::array<std::uint32_t, kMaxWarps> checksums;
};

/// The checksum that each warp should give. A list shorter than the block repeats.
using WarpChecksums = std::vector<std::uint32_t>;

struct SmFault {
  enum class Kind : std::uint32_t { none, flip, nan, unwritten, slow };
  Kind kind = Kind::none;
  std::uint32_t sm = 0;
  std::uint32_t thread = 0;     ///< Modulo the block's size.
  std::uint32_t iteration = 0;  ///< Modulo the kernel's iterations.
};

/// How much longer a slowed SM takes.
inline constexpr std::uint64_t kSlowPercent = 3;

struct SmLaunch {
  cudaStream_t stream;
  unsigned sm_count;
  /// Shared memory for each block: more than half of an SM's, so that no two blocks share one.
  std::size_t shared_bytes;
  SmResult* results;  ///< One for each block.
  SmFault fault;
};

/// Stands in for the kernel's probe when the CPU replays the work.
struct NoProbe {
  template <typename Bits>
  ASSAY_PORTABLE Bits pass(Bits bits, std::uint32_t /*iteration*/) const {
    return bits;
  }
};

/// What a lane adds to its warp's checksum.
ASSAY_PORTABLE std::uint32_t lane_share(std::uint32_t checksum, std::uint32_t lane) { return draw(checksum, lane); }

/// The CPU's side of that: `thread_checksum(thread)` is called for each thread of `warps` warps.
template <typename ThreadChecksum>
WarpChecksums warp_checksums(std::uint32_t warps, const ThreadChecksum& thread_checksum) {
  WarpChecksums checksums(warps);
  for (std::uint32_t thread = 0; thread < warps * kWarpSize; ++thread) {
    checksums[thread / kWarpSize] += lane_share(thread_checksum(thread), thread % kWarpSize);
  }
  return checksums;
}

}  // namespace assay::kernels
