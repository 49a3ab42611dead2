#pragma once

#include "kernels/arithmetic.hpp"
#include "kernels/fma.hpp"

// The multiply-add workload, as both the kernel and the CPU run it.
//
// Each chain is x = x * x + c with c near -1.91. That map is chaotic and never leaves [-2, 2], so values keep all
// their bits moving, and an error grows instead of fading. After each round the chains go into an integer checksum,
// which also picks the next c; that keeps FP16 out of short cycles.

namespace assay::kernels {

inline constexpr std::uint32_t kFmaThreads = 1024;
/// Multiply-adds in a round, all unrolled. Fewer leave more to the loop's overhead, and more overflow the instruction
/// cache: on Hopper either costs about 1% and makes the SMs differ as much.
inline constexpr int kFmaRound = 1536;
/// Threads share this many sets of inputs, which is what keeps the CPU's replay short.
inline constexpr std::uint32_t kFmaVariants = 4;

/// A constant from -1.90625 to -1.921875: six fixed mantissa bits, and the rest random.
template <typename Format>
ASSAY_PORTABLE typename Format::Value chaotic_constant(std::uint32_t random) {
  using Bits = typename Format::Bits;
  constexpr int kFree = Format::kMantissaBits - 6;
  constexpr Bits kFixed = kSignBit<Format> | Bits{Format::kBias} << Format::kMantissaBits | Bits{0b111010} << kFree;
  return as<typename Format::Value>(Format::in_each(kFixed) | (random & Format::in_each((Bits{1} << kFree) - 1)));
}

template <typename Format, typename Probe>
ASSAY_PORTABLE std::uint32_t fma_checksum(const FmaJob& job, std::uint32_t variant, const Probe& probe) {
  using Bits = typename Format::Bits;
  constexpr int kChains = Format::kValues == 2 ? 3 : 2;  // FP16 alternates between two pipes, and needs more in flight
  constexpr int kSteps = kFmaRound / kChains;
  std::uint32_t checksum = draw(job.seed, variant);
  typename Format::Value chains[kChains];
  for (int chain = 0; chain < kChains; ++chain) {
    chains[chain] = chaotic_constant<Format>(draw(checksum, chain));
  }
  ASSAY_UNROLL(1)
  for (std::uint32_t round = 0; round < job.rounds; ++round) {
    const auto constant = chaotic_constant<Format>(checksum);
    ASSAY_UNROLL(kSteps)
    for (int step = 0; step < kSteps; ++step) {
      for (auto& value : chains) {
        value = Format::fma(value, value, constant);
      }
    }
    chains[0] = as<typename Format::Value>(probe.pass(as<Bits>(chains[0]), round));
    for (const auto& value : chains) {
      checksum = fold(checksum, as<Bits>(value));
    }
  }
  return checksum;
}

/// Calls `use(format)` with the format of a precision.
template <typename Use>
auto with_format(Precision precision, const Use& use) {
  return precision == Precision::fp16 ? use(Fp16Pair{}) : precision == Precision::fp64 ? use(Fp64{}) : use(Fp32{});
}

}  // namespace assay::kernels
