#include "kernels/precision.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <cmath>

namespace assay::kernels {

void encode_operand(Precision precision, double value, std::byte* to) {
  const auto store = [to](auto operand) { std::memcpy(to, &operand, sizeof(operand)); };
  const auto single = static_cast<float>(value);
  switch (precision) {
    case Precision::bf16:
      return store(__float2bfloat16(single));
    case Precision::fp16:
      return store(__float2half(single));
    case Precision::fp8:
      return store(__nv_cvt_float_to_fp8(single, __NV_SATFINITE, __NV_E4M3));
    case Precision::int8:
      return store(static_cast<std::int8_t>(value));
    case Precision::tf32:
    case Precision::fp32:
      return store(single);
    case Precision::fp64:
      return store(value);
  }
}

std::uint64_t accumulator_bits(Precision precision, std::int64_t value) {
  if (precision == Precision::fp64) {
    return as<std::uint64_t>(static_cast<double>(value));
  }
  return precision == Precision::int8 ? static_cast<std::uint32_t>(value)
                                      : as<std::uint32_t>(static_cast<float>(value));
}

int largest_exact_operand(Precision precision, std::uint64_t terms) {
  // Hopper's FP8 accumulators keep about 14 bits. Random sums of the smallest operands stay far inside that.
  const double largest_sum = precision == Precision::fp8 ? 0x1p13 : precision == Precision::int8 ? 0x1p30 : 0x1p23;
  const double largest_operand = precision == Precision::fp8 ? 16 : 127;
  const double fitting = std::sqrt(largest_sum / static_cast<double>(terms));
  return static_cast<int>(std::clamp(fitting, 1.0, largest_operand));
}

}  // namespace assay::kernels
