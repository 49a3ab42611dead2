#pragma once

#include <optional>

#include "kernels/bits.hpp"

// What a buffer should hold, as a function of the offset, so that no second copy is needed to verify it.

namespace assay::kernels {

/// Patterns are made and moved in vectors of this many bytes.
inline constexpr std::size_t kVectorBytes = 16;

enum class PatternKind : std::uint32_t {
  constant,     ///< `value` in every word.
  random,       ///< Keyed by the offset and the seed `value`.
  own_address,  ///< Each 8 bytes hold their offset.
  address_bit,  ///< Ones where bit `value` of the offset is set, zeros elsewhere.
  modulo,       ///< `value` in each twentieth 64-byte line, counted from `phase`, and its inverse in the others.
  triad,        ///< random(value) + kTriadFactor * random(value + 1), word by word.
  sum,          ///< The sum of random(value), random(value + 1) and so on, `phase` of them.
};

inline constexpr std::uint32_t kTriadFactor = 3;
inline constexpr std::uint32_t kModulo = 20;

struct Pattern {
  PatternKind kind = PatternKind::constant;
  std::uint32_t value = 0;
  std::uint32_t invert = 0;  ///< Bits to flip in every word.
  std::uint32_t phase = 0;
  std::int64_t shift = 0;  ///< The pattern is that of the offset this many bytes further on; a multiple of 16.

  Pattern inverse() const { return {kind, value, ~invert, phase, shift}; }
  Pattern shifted(std::int64_t bytes) const { return {kind, value, invert, phase, shift + bytes}; }
};

inline Pattern random_pattern(std::uint32_t seed) { return {PatternKind::random, seed}; }

/// Random data is a table of rows and columns in which each vector is its column's bits XOR its row's. Every vector
/// differs from every other, yet the CPU can sum gigabytes of it from the bit counts of rows and columns alone.
inline constexpr std::uint32_t kColumnBits = 13;

ASSAY_PORTABLE std::uint32_t row_word(std::uint32_t seed, std::uint64_t row) {
  return mix(static_cast<std::uint32_t>(row) + mix(seed));
}

ASSAY_PORTABLE uint4 column_vector(std::uint32_t seed, std::uint32_t column) {
  const std::uint32_t key = mix(column + mix(~seed));
  return {key, rotate(key, 9) * 0xC2B2AE35U, rotate(key, 17) * 0x27D4EB2FU, rotate(key, 25) * 0x165667B1U};
}

ASSAY_PORTABLE uint4 operator^(uint4 vector, std::uint32_t word) {
  return {vector.x ^ word, vector.y ^ word, vector.z ^ word, vector.w ^ word};
}

ASSAY_PORTABLE std::uint32_t column_of(std::uint64_t index) {
  return static_cast<std::uint32_t>(index) & ((1U << kColumnBits) - 1);
}

ASSAY_PORTABLE uint4 random_vector(std::uint32_t seed, std::uint64_t index) {
  return column_vector(seed, column_of(index)) ^ row_word(seed, index >> kColumnBits);
}

ASSAY_PORTABLE uint4 add_scaled(uint4 first, std::uint32_t factor, uint4 second) {
  return {first.x + factor * second.x, first.y + factor * second.y, first.z + factor * second.z,
          first.w + factor * second.w};
}

ASSAY_PORTABLE bool in_modulo_line(const Pattern& pattern, std::uint64_t index) {
  return (index / 4) % kModulo == pattern.phase;
}

/// The vector at byte offset 16 * index.
ASSAY_PORTABLE uint4 vector_at(const Pattern& pattern, std::uint64_t index) {
  index += static_cast<std::uint64_t>(pattern.shift >> 4);
  if (pattern.kind == PatternKind::random) {
    return random_vector(pattern.value, index) ^ pattern.invert;
  }
  const std::uint64_t offset = index * kVectorBytes;
  const auto low = static_cast<std::uint32_t>(offset);
  const auto high = static_cast<std::uint32_t>(offset >> 32);
  uint4 vector = uint4{} ^ pattern.value;
  if (pattern.kind == PatternKind::own_address) {
    vector = {low, high, low + 8, high};
  } else if (pattern.kind == PatternKind::address_bit) {
    vector = uint4{} ^ (((offset >> pattern.value) & 1) != 0 ? ~0U : 0U);
  } else if (pattern.kind == PatternKind::modulo) {
    vector = vector ^ (in_modulo_line(pattern, index) ? 0U : ~0U);
  } else if (pattern.kind == PatternKind::triad) {
    vector = add_scaled(random_vector(pattern.value, index), kTriadFactor, random_vector(pattern.value + 1, index));
  } else if (pattern.kind == PatternKind::sum) {
    vector = {};
    ASSAY_UNROLL(1)
    for (std::uint32_t term = 0; term < pattern.phase; ++term) {
      vector = add_scaled(vector, 1, random_vector(pattern.value + term, index));
    }
  }
  return vector ^ pattern.invert;
}

/// The 4-byte word that holds the byte at `offset`.
ASSAY_PORTABLE std::uint32_t word_at(const Pattern& pattern, std::uint64_t offset) {
  const uint4 vector = vector_at(pattern, offset / kVectorBytes);
  const bool odd = (offset & 4) != 0;
  return (offset & 8) != 0 ? (odd ? vector.w : vector.z) : (odd ? vector.y : vector.x);
}

ASSAY_PORTABLE std::uint8_t byte_at(const Pattern& pattern, std::uint64_t offset) {
  return static_cast<std::uint8_t>(word_at(pattern, offset) >> (8 * (offset % 4)));
}

/// The sum, modulo 2^64, of the first `count` operands of random_pattern(seed). A 16-byte operand counts as its two
/// halves. Takes time in proportion to the rows and columns, not to the bytes.
std::uint64_t random_sum(std::uint32_t seed, std::size_t operand_bytes, std::uint64_t count);

/// The offset of the first byte of host memory that differs from the pattern.
std::optional<std::uint64_t> first_difference(const std::byte* data, std::size_t bytes, const Pattern& pattern);

}  // namespace assay::kernels
