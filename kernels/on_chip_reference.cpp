#include "kernels/on_chip_work.hpp"

namespace assay::kernels {

WarpChecksums expected_registers(const StorageJob& job) {
  return warp_checksums(1, [&](std::uint32_t lane) { return register_checksum(job, lane, NoProbe{}); });
}

WarpChecksums expected_shared_memory(const StorageJob& job, std::size_t shared_bytes) {
  const auto count = static_cast<std::uint32_t>(shared_bytes / kVectorBytes);
  return warp_checksums(kSharedThreads / kWarpSize, [&](std::uint32_t thread) {
    std::uint32_t checksum = 0;
    for (std::uint32_t round = 0; round < job.rounds; ++round) {
      std::uint32_t sum = 0;
      for (std::uint32_t index = thread; index < count; index += kSharedThreads) {
        sum += word_sum(shared_vector(job, round, count - 1 - index));
      }
      for (std::uint32_t read = 0; read < kSharedReads; ++read) {
        checksum = fold(checksum, sum);
      }
    }
    return checksum;
  });
}

}  // namespace assay::kernels
