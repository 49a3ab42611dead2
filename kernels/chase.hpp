#pragma once

#include "kernels/bits.hpp"

namespace assay::kernels {

/// One cycle through a power of two of nodes, a cache line each, in an order that no prefetcher follows.
struct Chain {
  static constexpr std::size_t kNodeBytes = 128;
  std::byte* data;
  std::uint32_t nodes;
  std::uint32_t seed;

  /// A linear congruential step with an odd increment and a multiplier of 1 modulo 4 visits every node.
  ASSAY_PORTABLE std::uint32_t after(std::uint32_t node) const { return (node * 1664525U + (seed | 1)) & (nodes - 1); }
};

struct ChaseResult {
  std::uint64_t nanoseconds;
  std::uint32_t end;
};

void link_chain(cudaStream_t stream, const Chain& chain);
/// One thread follows the links, each load waiting for the one before.
void chase(cudaStream_t stream, const Chain& chain, std::uint32_t start, std::uint32_t hops, ChaseResult* result);

}  // namespace assay::kernels
