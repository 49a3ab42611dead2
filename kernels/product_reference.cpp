#include <numeric>

#include "kernels/product.hpp"

namespace assay::kernels {
namespace {

std::vector<std::int16_t> draw_lines(std::uint32_t seed, std::size_t count, int largest) {
  std::vector<std::int16_t> values(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    values[index] = static_cast<std::int16_t>(draw_operand(seed, index, largest));
  }
  return values;
}

std::vector<std::byte> encode_lines(Precision precision, const std::vector<std::int16_t>& values, int largest) {
  const std::size_t width = operand_bytes(precision);
  std::vector<std::byte> codes((2 * static_cast<std::size_t>(largest) + 1) * width);
  for (int value = -largest; value <= largest; ++value) {
    encode_operand(precision, value, &codes[(value + largest) * width]);
  }
  std::vector<std::byte> lines(values.size() * width);
  for (std::size_t index = 0; index < values.size(); ++index) {
    std::memcpy(&lines[index * width], &codes[(values[index] + largest) * width], width);
  }
  return lines;
}

void encode_result(Precision precision, int sum, std::byte* to) {
  if (precision == Precision::fp8) {
    return encode_operand(Precision::fp16, sum, to);
  }
  const std::uint64_t bits = accumulator_bits(precision, sum);
  std::memcpy(to, &bits, result_bytes(precision));
}

}  // namespace

ProductData product_data(Precision precision, std::uint32_t size, std::uint32_t seed) {
  // The library moves FP8 sums into FP32 every few hundred terms, so the narrow accumulator sees no more than that.
  const int largest = largest_exact_operand(precision, precision == Precision::fp8 ? 512 : size);
  const auto rows = draw_lines(seed, std::size_t{kProductRows} * size, largest);
  const auto columns = draw_lines(~seed, std::size_t{kProductColumns} * size, largest);

  const std::size_t width = result_bytes(precision);
  ProductData data{encode_lines(precision, rows, largest), encode_lines(precision, columns, largest),
                   std::vector<std::byte>(width * kTableRows * kProductColumns)};
  for (std::size_t column = 0; column < kProductColumns; ++column) {
    for (std::size_t row = 0; row < kProductRows; ++row) {
      const std::int16_t* a = &rows[row * size];
      const int sum = std::inner_product(a, a + size, &columns[column * size], 0);
      for (const std::size_t place : {row, row + kProductRows}) {
        encode_result(precision, sum, &data.table[(column * kTableRows + place) * width]);
      }
    }
  }
  return data;
}

}  // namespace assay::kernels
