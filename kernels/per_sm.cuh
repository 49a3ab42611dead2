#pragma once

#include "kernels/device_clock.cuh"
#include "kernels/per_sm.hpp"

namespace assay::kernels {

extern __shared__ __align__(128) uint4 block_shared[];

/// Times a block, reports its checksums and plants its fault. Without kInject the fault compiles to nothing.
template <bool kInject>
class SmProbe {
 public:
  /// Every thread of the block makes one, when the set-up is done.
  __device__ SmProbe(const SmLaunch& launch, std::uint32_t iterations) : launch_(launch), iterations_(iterations) {
    __syncthreads();
    if (threadIdx.x == 0) {  // kept in memory, as the work may need every register
      result().cycles = clock64();
      result().nanoseconds = nanoseconds_now();
    }
    __syncthreads();
  }

  /// The bits of an operation's result: as they are, unless the fault is due.
  template <typename Bits>
  __device__ Bits pass(Bits bits, std::uint32_t iteration) const {
    if constexpr (kInject) {
      const SmFault& fault = launch_.fault;
      if (threadIdx.x == fault.thread % blockDim.x && iteration == fault.iteration % iterations_) {
        return due(SmFault::Kind::flip) ? bits ^ 1 : due(SmFault::Kind::nan) ? ~Bits{0} >> 1 : bits;
      }
    }
    return bits;
  }

  __device__ void finish(std::uint32_t checksum) const {
    checksum = lane_share(checksum, threadIdx.x % kWarpSize);
    for (unsigned distance = kWarpSize / 2; distance > 0; distance /= 2) {
      checksum += __shfl_xor_sync(~0U, checksum, distance);
    }
    if (threadIdx.x % kWarpSize == 0 && !due(SmFault::Kind::unwritten)) {
      result().checksums[threadIdx.x / kWarpSize] = checksum;
    }
    __syncthreads();
    if (threadIdx.x != 0) {
      return;
    }
    const std::uint64_t start = result().cycles;
    if (due(SmFault::Kind::slow)) {
      const std::uint64_t slowed = (clock64() - start) * (100 + kSlowPercent) / 100;
      while (clock64() - start < slowed) {
      }
    }
    result().cycles = clock64() - start;
    result().nanoseconds = nanoseconds_now() - result().nanoseconds;
    result().sm = sm();
    result().warps = blockDim.x / kWarpSize;
  }

 private:
  __device__ static std::uint32_t sm() {
    std::uint32_t id;
    asm("mov.u32 %0, %%smid;" : "=r"(id));
    return id;
  }
  __device__ bool due(SmFault::Kind kind) const {
    return kInject && launch_.fault.kind == kind && launch_.fault.sm == sm();
  }
  __device__ SmResult& result() const { return launch_.results[blockIdx.x]; }

  const SmLaunch& launch_;
  std::uint32_t iterations_;
};

/// `Work` is a struct with `kThreads` and `template <typename Probe> run(const SmLaunch&) const`.
template <typename Work, bool kInject>
__global__ void __launch_bounds__(Work::kThreads, 1) per_sm_kernel(const SmLaunch launch, const Work work) {
  work.template run<SmProbe<kInject>>(launch);
}

template <typename Work>
void launch_per_sm(const SmLaunch& launch, const Work& work) {
  const auto kernel = launch.fault.kind == SmFault::Kind::none ? per_sm_kernel<Work, false> : per_sm_kernel<Work, true>;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(launch.shared_bytes));
  kernel<<<launch.sm_count, Work::kThreads, launch.shared_bytes, launch.stream>>>(launch, work);
}

}  // namespace assay::kernels
