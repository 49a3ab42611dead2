#pragma once

#include <array>
#include <string_view>

#include "kernels/bits.hpp"

namespace assay::kernels {

enum class Precision { bf16, fp16, tf32, fp8, int8, fp32, fp64 };
constexpr std::array<std::string_view, 7> enum_names(Precision) {
  return {"bf16", "fp16", "tf32", "fp8", "int8", "fp32", "fp64"};
}

constexpr std::size_t operand_bytes(Precision precision) {
  constexpr std::array<std::size_t, 7> kBytes{2, 2, 4, 1, 1, 4, 8};
  return kBytes[static_cast<std::size_t>(precision)];
}

/// Writes the nearest operand. FP8 is E4M3.
void encode_operand(Precision precision, double value, std::byte* to);
/// Matrix products add up in int32 for int8, in FP64 for FP64, and in FP32 for the rest. These are the accumulator's
/// bits for a whole number that it holds exactly.
std::uint64_t accumulator_bits(Precision precision, std::int64_t value);

/// The greatest magnitude for whole-number operands such that every sum of `terms` products is exact. Such a matrix
/// product has one right answer, whatever order the hardware adds in.
int largest_exact_operand(Precision precision, std::uint64_t terms);
/// A seeded whole number from -largest to largest.
inline int draw_operand(std::uint32_t seed, std::uint32_t index, int largest) {
  return static_cast<int>((std::uint64_t{draw(seed, index)} * static_cast<std::uint64_t>(2 * largest + 1)) >> 32) -
         largest;
}

}  // namespace assay::kernels
