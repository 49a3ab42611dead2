#pragma once

#include <cuda_bf16.h>

#include "kernels/arithmetic.hpp"
#include "kernels/units.hpp"

// One iteration of each arithmetic unit's test, as both the kernel and the CPU run it. A step hands every result
// to `emit`.

namespace assay::kernels {

/// The inputs of one lane in one iteration.
struct Draws {
  std::uint32_t seed;
  std::uint32_t iteration;
  std::uint32_t lane;

  ASSAY_PORTABLE std::uint32_t operator[](std::uint32_t which) const {
    return draw(seed + which, iteration * kWarpSize + lane);
  }
  ASSAY_PORTABLE Draws of_lane(std::uint32_t other) const { return {seed, iteration, other}; }
};

/// A random sign and mantissa, never zero, with an exponent field from `exponent` to `exponent + exponent_bits`.
template <typename Format>
ASSAY_PORTABLE typename Format::Value random_value(std::uint32_t random, int exponent, int exponent_bits) {
  using Bits = typename Format::Bits;
  const Bits free = kSignBit<Format> | ((static_cast<Bits>(exponent_bits + 1) << Format::kMantissaBits) - 1);
  const Bits lowest = static_cast<Bits>(exponent) << Format::kMantissaBits;
  const Bits bits = (widen<Format>(random) & Format::in_each(free)) + Format::in_each(lowest);
  return as<typename Format::Value>(exponent == 0 ? bits | Format::in_each(2) : bits);
}

/// Magnitude from 1/4 to 4.
template <typename Format>
ASSAY_PORTABLE typename Format::Value near_one(std::uint32_t random) {
  return random_value<Format>(random, Format::kBias - 2, 3);
}

/// Small, large and subnormal in turn. The large ones leave room for a factor of 4 and a sum.
template <typename Format>
ASSAY_PORTABLE typename Format::Value in_range(std::uint32_t random, std::uint32_t iteration) {
  const std::uint32_t range = iteration % 3;
  const int exponent = range == 0 ? Format::kBias / 2 : range == 1 ? 2 * Format::kBias - 6 : 0;
  return random_value<Format>(random, exponent, range == 2 ? 0 : 3);
}

struct IntegerStep {
  template <typename Emit>
  ASSAY_PORTABLE void operator()(Draws draws, Emit& emit) const {
    const std::uint32_t a = draws[0];
    const std::uint32_t b = draws[1];
    const std::uint32_t c = draws[2] >> (draws.iteration % 32);
    emit(a + b + c);
    emit(a * b - c);
    emit(std::uint64_t{a} * b + c);
    emit(static_cast<std::uint64_t>(std::int64_t{as<std::int32_t>(a)} * as<std::int32_t>(c)));
    emit((a & b) ^ (~a & c));
    emit(rotate(a, b));
    emit(static_cast<std::uint32_t>(as<std::int32_t>(b) >> (c % 32)));
    emit(a < c ? a : c);
    emit(a / (c | 1));
    emit(static_cast<std::uint32_t>(ASSAY_EITHER(__popc(a), __builtin_popcount(a))));
    emit(static_cast<std::uint32_t>(ASSAY_EITHER(__clz(static_cast<int>(c | 1)), __builtin_clz(c | 1))));
    emit(ASSAY_EITHER(__byte_perm(b, 0, 0x0123), __builtin_bswap32(b)));
  }
};

template <typename Format>
struct FloatStep {
  template <typename Emit>
  ASSAY_PORTABLE void operator()(Draws draws, Emit& emit) const {
    using Bits = typename Format::Bits;
    const auto a = in_range<Format>(draws[0], draws.iteration);
    const auto b = near_one<Format>(draws[1]);
    const auto c = in_range<Format>(draws[2], draws.iteration);
    emit(as<Bits>(Format::fma(a, b, c)));
    emit(as<Bits>(Format::add(a, c)));
    emit(as<Bits>(Format::multiply(a, b)));
    emit(as<Bits>(Format::fma(b, b, a)));
    if constexpr (Format::kValues == 1) {
      emit(as<Bits>(a / b));
      emit(as<Bits>(std::sqrt(std::abs(c))));
    }
  }
};

struct ConvertStep {
  template <typename Emit>
  ASSAY_PORTABLE void operator()(Draws draws, Emit& emit) const {
    const float ranged = in_range<Fp32>(draws[0], draws.iteration);
    const float plain = near_one<Fp32>(draws[1]);
    const auto whole = as<std::int32_t>(draws[2]);
    // From FP16's subnormals to beyond its largest value.
    const float half_sized = random_value<Fp32>(draws[3], Fp32::kBias - (draws.iteration % 2 == 0 ? 26 : 14), 31);
    emit(as<std::uint32_t>(static_cast<float>(whole)));
    emit(as<std::uint64_t>(static_cast<double>(whole)));
    emit(static_cast<std::uint32_t>(static_cast<std::int32_t>(plain * 0x1p28F)));
    emit(as<std::uint64_t>(static_cast<double>(ranged)));
    emit(as<std::uint32_t>(static_cast<float>(Fp64::multiply(ranged, near_one<Fp64>(draws[4])))));
    emit(std::uint32_t{as<std::uint16_t>(__float2half_rn(half_sized))});
    emit(std::uint32_t{as<std::uint16_t>(__float2bfloat16_rn(ranged))});
    emit(as<std::uint32_t>(__half2float(in_range<Fp16Pair>(draws[5], draws.iteration).x)));
  }
};

struct ShuffleStep {
  template <typename Emit>
  ASSAY_PORTABLE void operator()(Draws draws, Emit& emit) const {
    [[maybe_unused]] const std::uint32_t lane = draws.lane;
    const std::uint32_t any = draws[1] % kWarpSize;
    const std::uint32_t step = draws.iteration % kWarpSize;
    emit(ASSAY_EITHER(__shfl_sync(~0U, draws[0], any), draws.of_lane(any)[0]));
    emit(ASSAY_EITHER(__shfl_xor_sync(~0U, draws[0], step), draws.of_lane(lane ^ step)[0]));
    emit(ASSAY_EITHER(__shfl_up_sync(~0U, draws[0], step), draws.of_lane(lane >= step ? lane - step : lane)[0]));
    emit(ASSAY_EITHER(__ballot_sync(~0U, draws[0] & 1) >> any, draws.of_lane(any)[0]) & 1);
  }
};

/// The argument of each of kSpecialFunctions.
ASSAY_PORTABLE float special_argument(std::size_t function, Draws draws) {
  const bool any_magnitude = function == 1 || function == 3 || function == 4;
  return any_magnitude ? std::abs(in_range<Fp32>(draws[0], draws.iteration)) : near_one<Fp32>(draws[1]);
}

/// Where in the source a warp's 32 vectors start.
ASSAY_PORTABLE std::uint32_t copy_source_index(Draws draws) {
  return draws.of_lane(0)[0] % (kUnitSourceVectors - kWarpSize);
}

/// Runs `step` for one lane, and gives its checksum.
template <typename Step, typename Probe>
ASSAY_PORTABLE std::uint32_t unit_checksum(const UnitJob& job, std::uint32_t lane, Step step, const Probe& probe) {
  std::uint32_t checksum = 0;
  for (std::uint32_t iteration = 0; iteration < job.iterations; ++iteration) {
    bool first = true;
    auto emit = [&](auto bits) {
      checksum = fold(checksum, first ? probe.pass(bits, iteration) : bits);
      first = false;
    };
    step(Draws{job.seed, iteration, lane}, emit);
  }
  return checksum;
}

/// Calls `use(step)` for the units whose steps are above, and returns false for the others.
template <typename Use>
bool with_portable_step(Unit unit, const Use& use) {
  const auto when = [&](Unit wanted, auto step) { return unit == wanted && (use(step), true); };
  return when(Unit::integer, IntegerStep{}) || when(Unit::fp16, FloatStep<Fp16Pair>{}) ||
         when(Unit::fp32, FloatStep<Fp32>{}) || when(Unit::fp64, FloatStep<Fp64>{}) ||
         when(Unit::convert, ConvertStep{}) || when(Unit::shuffle, ShuffleStep{});
}

}  // namespace assay::kernels
