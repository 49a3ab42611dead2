#pragma once

#include <vector>

#include "kernels/mismatch_log.hpp"
#include "kernels/precision.hpp"

// Operands for a large square matrix product whose every element the CPU can give cheaply. The rows of A repeat
// after 61 and the columns of B after 67, so the product repeats a table of 61 by 67. Both are prime: a tile that
// lands in the wrong place does not match.

namespace assay::kernels {

inline constexpr std::uint32_t kProductRows = 61;
inline constexpr std::uint32_t kProductColumns = 67;

/// A result is as wide as its accumulator, so that no bit of it goes unseen. For FP8, which adds with about 14 bits,
/// it is FP16.
constexpr std::size_t result_bytes(Precision precision) {
  return precision == Precision::fp64 ? 8 : precision == Precision::fp8 ? 2 : 4;
}

/// A column of the table holds its rows twice, which makes it whole words in every precision.
inline constexpr std::uint32_t kTableRows = 2 * kProductRows;

struct ProductData {
  std::vector<std::byte> rows;     ///< kProductRows of `size` operands each.
  std::vector<std::byte> columns;  ///< kProductColumns likewise.
  std::vector<std::byte> table;    ///< Results, column by column.
};

ProductData product_data(Precision precision, std::uint32_t size, std::uint32_t seed);

/// Compares every element of a column-major product with the table, which is in device memory.
void verify_product(cudaStream_t stream, Precision precision, std::uint32_t size, const std::byte* product,
                    const std::byte* table, MismatchLog* log);

}  // namespace assay::kernels
