#include "kernels/product.hpp"

namespace assay::kernels {
namespace {

/// One block for each column.
__global__ void verify_kernel(std::uint32_t column_words, std::uint32_t period, const std::uint32_t* product,
                              const std::uint32_t* table, MismatchLog* log) {
  const std::uint32_t* const expected = table + blockIdx.x % kProductColumns * period;
  const std::uint64_t first = std::uint64_t{blockIdx.x} * column_words;
  for (std::uint32_t word = threadIdx.x; word < column_words; word += blockDim.x) {
    log->compare(4 * (first + word), expected[word % period], product[first + word]);
  }
}

}  // namespace

void verify_product(cudaStream_t stream, Precision precision, std::uint32_t size, const std::byte* product,
                    const std::byte* table, MismatchLog* log) {
  const auto width = static_cast<std::uint32_t>(result_bytes(precision));
  verify_kernel<<<size, 256, 0, stream>>>(size * width / 4, kTableRows * width / 4,
                                          reinterpret_cast<const std::uint32_t*>(product),
                                          reinterpret_cast<const std::uint32_t*>(table), log);
}

}  // namespace assay::kernels
