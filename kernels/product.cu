#include "kernels/product.hpp"

namespace assay::kernels {
namespace {

/// One block for each column.
__global__ void verify_kernel(std::uint32_t size, std::uint32_t words_each, const std::uint32_t* product,
                              const std::uint32_t* table, MismatchLog* log) {
  const std::uint32_t period = kProductRows * words_each;
  const std::uint32_t* const expected = table + blockIdx.x % kProductColumns * period;
  const std::uint64_t first = std::uint64_t{blockIdx.x} * size * words_each;
  for (std::uint32_t word = threadIdx.x; word < size * words_each; word += blockDim.x) {
    log->compare(4 * (first + word), expected[word % period], product[first + word]);
  }
}

}  // namespace

void verify_product(cudaStream_t stream, Precision precision, std::uint32_t size, const std::byte* product,
                    const std::byte* table, MismatchLog* log) {
  verify_kernel<<<size, 256, 0, stream>>>(size, static_cast<std::uint32_t>(accumulator_bytes(precision) / 4),
                                          reinterpret_cast<const std::uint32_t*>(product),
                                          reinterpret_cast<const std::uint32_t*>(table), log);
}

}  // namespace assay::kernels
