#pragma once

#include <cuda_fp16.h>

#include <cmath>

#include "kernels/bits.hpp"

// Correctly rounded arithmetic on the bits of three formats, with the same results on the GPU and the CPU.

namespace assay::kernels {

struct Fp32 {
  using Bits = std::uint32_t;
  using Value = float;
  static constexpr int kMantissaBits = 23;
  static constexpr int kBias = 127;
  static constexpr int kValues = 1;

  ASSAY_PORTABLE static float add(float a, float b) { return ASSAY_EITHER(__fadd_rn(a, b), a + b); }
  ASSAY_PORTABLE static float multiply(float a, float b) { return ASSAY_EITHER(__fmul_rn(a, b), a * b); }
  ASSAY_PORTABLE static float fma(float a, float b, float c) { return std::fma(a, b, c); }
  ASSAY_PORTABLE static constexpr Bits in_each(Bits bits) { return bits; }
};

struct Fp64 {
  using Bits = std::uint64_t;
  using Value = double;
  static constexpr int kMantissaBits = 52;
  static constexpr int kBias = 1023;
  static constexpr int kValues = 1;

  ASSAY_PORTABLE static double add(double a, double b) { return ASSAY_EITHER(__dadd_rn(a, b), a + b); }
  ASSAY_PORTABLE static double multiply(double a, double b) { return ASSAY_EITHER(__dmul_rn(a, b), a * b); }
  ASSAY_PORTABLE static double fma(double a, double b, double c) { return std::fma(a, b, c); }
  ASSAY_PORTABLE static constexpr Bits in_each(Bits bits) { return bits; }
};

/// Two FP16 values in a word. The CPU works in double, which is exact for the ranges used here, and rounds once.
struct Fp16Pair {
  using Bits = std::uint32_t;
  using Value = __half2;
  static constexpr int kMantissaBits = 10;
  static constexpr int kBias = 15;
  static constexpr int kValues = 2;

  ASSAY_PORTABLE static __half2 add(__half2 a, __half2 b) {
    return ASSAY_EITHER(__hadd2_rn(a, b), fma(a, as<__half2>(in_each(0x3C00)), b));
  }
  ASSAY_PORTABLE static __half2 multiply(__half2 a, __half2 b) {
    return ASSAY_EITHER(__hmul2_rn(a, b), fma(a, b, as<__half2>(in_each(0x8000))));
  }
  ASSAY_PORTABLE static __half2 fma(__half2 a, __half2 b, __half2 c) {
    return ASSAY_EITHER(__hfma2(a, b, c), __half2(fma_on_cpu(a.x, b.x, c.x), fma_on_cpu(a.y, b.y, c.y)));
  }
  ASSAY_PORTABLE static constexpr Bits in_each(Bits bits) { return bits << 16 | bits; }

 private:
  static __half fma_on_cpu(__half a, __half b, __half c) {
    return __double2half(double{__half2float(a)} * double{__half2float(b)} + double{__half2float(c)});
  }
};

template <typename Format>
inline constexpr typename Format::Bits kSignBit =
    typename Format::Bits{1} << (8 * sizeof(typename Format::Bits) / Format::kValues - 1);

/// Enough random bits to fill a format's word.
template <typename Format>
ASSAY_PORTABLE typename Format::Bits widen(std::uint32_t random) {
  return static_cast<typename Format::Bits>(std::uint64_t{mix(random)} << 32 | random);
}

}  // namespace assay::kernels
