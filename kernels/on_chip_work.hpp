#pragma once

#include "kernels/on_chip.hpp"
#include "kernels/pattern.hpp"

// What the kernels of on_chip.hpp and their CPU references share.

namespace assay::kernels {

inline constexpr std::uint32_t kRegisterThreads = 256;
inline constexpr int kRegisters = 224;
inline constexpr std::uint32_t kSharedThreads = 1024;

/// Every value depends on its last one, so the compiler must hold them all. Each update can be undone, so no flipped
/// bit is ever lost.
template <typename Probe>
ASSAY_PORTABLE std::uint32_t register_checksum(const StorageJob& job, std::uint32_t lane, const Probe& probe) {
  std::uint32_t values[kRegisters];
  ASSAY_UNROLL(kRegisters)
  for (int index = 0; index < kRegisters; ++index) {
    values[index] = draw(job.seed + lane, index);
  }
  ASSAY_UNROLL(1)
  for (std::uint32_t round = 0; round < job.rounds; ++round) {
    ASSAY_UNROLL(kRegisters)
    for (int index = 0; index < kRegisters; ++index) {
      values[index] = rotate(values[index], 5) + values[(index + 17) % kRegisters];
    }
    values[0] = probe.pass(values[0], round);
  }
  std::uint32_t checksum = 0;
  ASSAY_UNROLL(kRegisters)
  for (const std::uint32_t value : values) {
    checksum = fold(checksum, value);
  }
  return checksum;
}

ASSAY_PORTABLE uint4 shared_vector(const StorageJob& job, std::uint32_t round, std::uint32_t index) {
  return random_vector(job.seed + round / 2, index) ^ (round % 2 == 0 ? 0U : ~0U);
}

ASSAY_PORTABLE std::uint32_t word_sum(uint4 vector) { return vector.x + vector.y + vector.z + vector.w; }

}  // namespace assay::kernels
