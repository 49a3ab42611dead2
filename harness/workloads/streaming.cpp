#include "harness/workloads/streaming.hpp"

#include <fmt/core.h>

#include "harness/workloads/mismatches.hpp"

namespace assay {

std::size_t buffer_bytes(std::uint64_t asked, std::size_t usual, std::size_t parts) {
  constexpr std::size_t kGrain = 1 << 20;
  return asked != 0 ? asked : std::min(usual, free_device_memory() / parts / kGrain * kGrain);
}

SummedBuffer::SummedBuffer(Bench& bench, Region region)
    : bench_(bench), region_(region), pattern_(bench.fresh_pattern()) {
  kernels::fill(bench.stream, region, pattern_);
}

SummedBuffer::Range SummedBuffer::range(std::size_t operand_bytes, std::uint64_t first, std::uint64_t count) const {
  const auto sum_to = [&](std::uint64_t end) { return kernels::random_sum(pattern_.value, operand_bytes, end); };
  return {operand_bytes, first, count, sum_to(first + count) - sum_to(first)};
}

template <typename Read>
double SummedBuffer::rate(const Range& operands, unsigned repeats, const Read& read) {
  const Region summed =
      region_.after(operands.first * operands.operand_bytes).first(operands.count * operands.operand_bytes);
  bench_.faults.strike(bench_.stream, summed, pattern_);
  sum_.clear(bench_.stream);
  const double seconds = bench_.time([&] { read(summed.data); });
  if (const std::uint64_t sum = sum_.read(bench_.stream).front(); sum != operands.sum * repeats) {
    bench_.expect(region_, pattern_, "a buffer whose sum is wrong");
    throw CaseStopped(wrong_result(
        fmt::format("wrong sum of {} operands of {} bytes: {:#x} on the GPU and {:#x} on the CPU, yet the data reads "
                    "back right",
                    operands.count, operands.operand_bytes, sum, operands.sum * repeats),
        "sum"));
  }
  return gigabytes_per_second(summed.bytes * repeats, seconds);
}

double SummedBuffer::read_rate(const Range& operands, kernels::ReadShape shape) {
  shape.operand_bytes = operands.operand_bytes;
  return rate(operands, 1, [&](const std::byte* data) {
    kernels::read_sum(bench_.stream, data, operands.count, shape, sum_.get());
  });
}

double SummedBuffer::reread_rate(const Range& operands, unsigned repeats) {
  return rate(operands, repeats, [&](const std::byte* data) {
    kernels::reread_sum(bench_.stream, data, operands.count, repeats, sum_.get());
  });
}

}  // namespace assay
