#include "kernels/on_chip_work.hpp"
#include "kernels/per_sm.cuh"

namespace assay::kernels {
namespace {

struct RegisterWork {
  static constexpr unsigned kThreads = kRegisterThreads;
  StorageJob job;

  template <typename Probe>
  __device__ void run(const SmLaunch& launch) const {
    const Probe probe(launch, job.rounds);
    probe.finish(register_checksum(job, threadIdx.x % kWarpSize, probe));
  }
};

__device__ uint4 read_shared(std::uint32_t index) {
  uint4 vector;
  asm volatile("ld.volatile.shared.v4.u32 {%0,%1,%2,%3}, [%4];"
               : "=r"(vector.x), "=r"(vector.y), "=r"(vector.z), "=r"(vector.w)
               : "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(block_shared + index)))
               : "memory");
  return vector;
}

struct SharedWork {
  static constexpr unsigned kThreads = kSharedThreads;
  StorageJob job;

  template <typename Probe>
  __device__ void run(const SmLaunch& launch) const {
    const auto count = static_cast<std::uint32_t>(launch.shared_bytes / kVectorBytes);
    const Probe probe(launch, job.rounds);
    std::uint32_t checksum = 0;
    for (std::uint32_t round = 0; round < job.rounds; ++round) {
      for (std::uint32_t index = threadIdx.x; index < count; index += kThreads) {
        uint4 vector = shared_vector(job, round, index);
        vector.x = index == threadIdx.x ? probe.pass(vector.x, round) : vector.x;
        block_shared[index] = vector;
      }
      __syncthreads();
      for (std::uint32_t read = 0; read < kSharedReads; ++read) {
        std::uint32_t sum = 0;
#pragma unroll 4
        for (std::uint32_t index = threadIdx.x; index < count; index += kThreads) {
          sum += word_sum(read_shared(count - 1 - index));
        }
        checksum = fold(checksum, sum);
      }
      __syncthreads();
    }
    probe.finish(checksum);
  }
};

}  // namespace

void run_registers(const SmLaunch& launch, const StorageJob& job) { launch_per_sm(launch, RegisterWork{job}); }

void run_shared_memory(const SmLaunch& launch, const StorageJob& job) { launch_per_sm(launch, SharedWork{job}); }

}  // namespace assay::kernels
