#pragma once

#include <type_traits>

#include "kernels/per_sm.cuh"
#include "kernels/tensor.hpp"

namespace assay::kernels {

/// The steps of a round that are unrolled together.
inline constexpr std::uint32_t kTensorBatch = 16;

template <Precision kPrecision>
using Accumulator = std::conditional_t<kPrecision == Precision::fp64, double,
                                       std::conditional_t<kPrecision == Precision::int8, std::uint32_t, float>>;

/// Folds a finished round into the checksum.
template <typename Value, int kCount, typename Probe>
__device__ __forceinline__ std::uint32_t fold_round(std::uint32_t checksum, const Value (&accumulators)[kCount],
                                                    const Probe& probe, std::uint32_t round) {
  using Bits = std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t>;
  std::uint32_t folded = fold(0, probe.pass(as<Bits>(accumulators[0]), round));
#pragma unroll
  for (int index = 1; index < kCount; ++index) {
    folded = fold(folded, as<Bits>(accumulators[index]));
  }
  return fold(checksum, folded);
}

/// Launches Work<precision>, for the precisions listed.
template <template <Precision> typename Work, Precision... kPrecisions>
void launch_tensor_work(const SmLaunch& launch, const TensorJob& job, const std::byte* operands) {
  ((job.precision == kPrecisions ? launch_per_sm(launch, Work<kPrecisions>{job.rounds, operands}) : void()), ...);
}

void run_wgmma(const SmLaunch& launch, const TensorJob& job, const std::byte* operands);

}  // namespace assay::kernels
