#include <algorithm>

#include "kernels/basic.hpp"
#include "kernels/device_clock.cuh"

namespace assay::kernels {
namespace {

__global__ void features_kernel(CodeFeatures* features) {
#ifdef __CUDA_ARCH__
  features->architecture = __CUDA_ARCH__ / 10;
#endif
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  features->wgmma = true;
#else
  features->wgmma = false;
#endif
}

__global__ void hold_kernel(std::uint64_t nanoseconds) {
  const std::uint64_t start = nanoseconds_now();
  while (nanoseconds_now() - start < nanoseconds) {
    __nanosleep(500);
  }
}

__global__ void empty_kernel() {}

__global__ void increment_kernel(std::byte* counters, std::size_t count, std::size_t stride_bytes) {
  if (const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; index < count) {
    ++*reinterpret_cast<std::uint32_t*>(counters + index * stride_bytes);
  }
}

}  // namespace

void report_code_features(cudaStream_t stream, CodeFeatures* features) {
  features_kernel<<<1, 1, 0, stream>>>(features);
}

void hold(cudaStream_t stream, double seconds) {
  hold_kernel<<<1, 1, 0, stream>>>(static_cast<std::uint64_t>(seconds * 1e9));
}

void empty(cudaStream_t stream) { empty_kernel<<<1, 1, 0, stream>>>(); }

void increment(cudaStream_t stream, std::byte* counters, std::size_t count, std::size_t stride_bytes) {
  constexpr std::size_t kThreads = 128;
  const auto blocks = static_cast<unsigned>(std::max<std::size_t>(1, divide_up(count, kThreads)));
  increment_kernel<<<blocks, kThreads, 0, stream>>>(counters, count, stride_bytes);
}

}  // namespace assay::kernels
