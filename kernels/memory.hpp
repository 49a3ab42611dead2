#pragma once

#include "kernels/mismatch_log.hpp"
#include "kernels/pattern.hpp"

// Kernels that write, move and verify memory. Each function here and in the other headers of this folder only
// queues work; the caller checks cudaGetLastError.

namespace assay::kernels {

/// Memory that a kernel can reach, aligned to 16 bytes. Patterns and mismatches count from `offset`, so that several
/// allocations can act as one range.
struct Region {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
  std::uint64_t offset = 0;

  Region first(std::size_t length) const { return {data, length, offset}; }
  Region after(std::size_t length) const { return {data + length, bytes - length, offset + length}; }
};

struct PassOptions {
  bool descending = false;
  /// Leave the lines that a modulo pattern singles out as they are, while all their neighbours are written.
  bool spare_modulo_lines = false;
};

void fill(cudaStream_t stream, Region region, const Pattern& pattern);
void verify(cudaStream_t stream, Region region, const Pattern& expected, MismatchLog* log);
/// Verifies one pattern and writes the next, in one pass.
void rewrite(cudaStream_t stream, Region region, const Pattern& expected, const Pattern& next, MismatchLog* log,
             PassOptions options = {});

/// Verifies random data and flips the same bits in each of its words. It needs so few registers and instructions
/// that it reaches full bandwidth on SMs that a tensor kernel occupies. The region's offset is a multiple of 8 KiB,
/// and its length of 16.
void toggle(cudaStream_t stream, Region region, const Pattern& random, std::uint32_t flip, MismatchLog* log);

void copy(cudaStream_t stream, std::byte* to, const std::byte* from, std::size_t bytes);
/// to = first + kTriadFactor * second. `bytes` is a multiple of 16.
void triad(cudaStream_t stream, std::byte* to, const std::byte* first, const std::byte* second, std::size_t bytes);

/// For fault injection: byte = (byte & keep) ^ flip.
void tamper(cudaStream_t stream, std::byte* byte, std::uint8_t keep, std::uint8_t flip);

}  // namespace assay::kernels
