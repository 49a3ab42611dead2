#include "kernels/pattern.hpp"

#include <algorithm>
#include <array>

namespace assay::kernels {
namespace {

constexpr std::uint64_t kColumns = std::uint64_t{1} << kColumnBits;
using Words = std::array<std::uint32_t, 4>;
using BitCounts = std::array<std::uint64_t, 32>;

void count_bits(BitCounts& counts, std::uint32_t word) {
  for (std::size_t bit = 0; bit < counts.size(); ++bit) {
    counts[bit] += (word >> bit) & 1;
  }
}

/// The sum over the first `columns` vectors of `rows` rows, from `first_row` on.
std::uint64_t rectangle_sum(std::uint32_t seed, std::size_t operand_bits, std::uint64_t first_row, std::uint64_t rows,
                            std::uint64_t columns) {
  BitCounts row_ones{};
  for (std::uint64_t row = first_row; row < first_row + rows; ++row) {
    count_bits(row_ones, row_word(seed, row));
  }
  std::array<BitCounts, 4> column_ones{};
  for (std::uint32_t column = 0; column < columns; ++column) {
    const auto words = as<Words>(column_vector(seed, column));
    for (std::size_t word = 0; word < words.size(); ++word) {
      count_bits(column_ones[word], words[word]);
    }
  }
  std::uint64_t sum = 0;
  for (std::size_t bit = 0; bit < 8 * kVectorBytes; ++bit) {
    const std::uint64_t in_rows = row_ones[bit % 32];
    const std::uint64_t in_columns = column_ones[bit / 32][bit % 32];
    sum += (in_rows * (columns - in_columns) + (rows - in_rows) * in_columns) << (bit % operand_bits);
  }
  return sum;
}

}  // namespace

std::uint64_t random_sum(std::uint32_t seed, std::size_t operand_bytes, std::uint64_t count) {
  const std::size_t width = std::min<std::size_t>(operand_bytes, 8);
  const std::uint64_t bytes = count * operand_bytes;
  const std::uint64_t vectors = bytes / kVectorBytes;
  std::uint64_t sum = rectangle_sum(seed, 8 * width, 0, vectors / kColumns, kColumns) +
                      rectangle_sum(seed, 8 * width, vectors / kColumns, 1, vectors % kColumns);
  for (std::uint64_t offset = vectors * kVectorBytes; offset < bytes; ++offset) {
    sum += std::uint64_t{byte_at(random_pattern(seed), offset)} << (8 * (offset % width));
  }
  return sum;
}

std::optional<std::uint64_t> first_difference(const std::byte* data, std::size_t bytes, const Pattern& pattern) {
  for (std::size_t offset = 0; offset < bytes; offset += kVectorBytes) {
    const auto expected = as<std::array<std::byte, kVectorBytes>>(vector_at(pattern, offset / kVectorBytes));
    const std::byte* end = data + std::min(bytes, offset + kVectorBytes);
    if (const std::byte* wrong = std::mismatch(data + offset, end, expected.begin()).first; wrong != end) {
      return wrong - data;
    }
  }
  return std::nullopt;
}

}  // namespace assay::kernels
