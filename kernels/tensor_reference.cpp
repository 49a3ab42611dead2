#include <cmath>
#include <numeric>

#include "kernels/tensor.hpp"

namespace assay::kernels {
namespace {

std::uint32_t line_length(Precision precision) {
  return kTensorLineBytes / static_cast<std::uint32_t>(operand_bytes(precision));
}

std::vector<int> whole_operands(const TensorJob& job) {
  const int largest = largest_exact_operand(job.precision, std::uint64_t{kTensorSteps} * line_length(job.precision));
  std::vector<int> operands(kTensorOperandBytes / operand_bytes(job.precision));
  for (std::uint32_t index = 0; index < operands.size(); ++index) {
    operands[index] = job.data == TensorData::light ? static_cast<int>(draw(job.seed, index) >> 30)
                                                    : draw_operand(job.seed, index, largest);
  }
  return operands;
}

/// The power of two below which the operands of A lie. Those of B lie below 1, so that products keep A's range.
int exponent_of(Precision precision, TensorData data) {
  const auto by_data = [data](int small, int large, int subnormal) {
    return data == TensorData::small ? small : data == TensorData::large ? large : subnormal;
  };
  switch (precision) {
    case Precision::fp8:
      return by_data(0, 8, -6);
    case Precision::fp16:
      return by_data(-4, 15, -14);
    case Precision::fp64:
      return by_data(-30, 900, -1022);
    default:
      return by_data(-30, 100, -126);
  }
}

double full_operand(const TensorJob& job, std::uint32_t index) {
  const auto random = static_cast<std::int64_t>(std::uint64_t{draw(job.seed, index)} << 32 | draw(~job.seed, index));
  const double unit = static_cast<double>(random) * 0x1p-63;
  if (job.precision == Precision::int8) {
    return unit * 127.9;
  }
  const bool in_a = index / line_length(job.precision) % kTensorLines < kTensorRows;
  return in_a ? std::ldexp(unit, exponent_of(job.precision, job.data)) : unit;
}

/// What a thread's accumulators fold to after one round.
std::uint32_t round_checksum(const TensorJob& job, const std::vector<int>& operands, std::uint32_t thread) {
  const std::uint32_t length = line_length(job.precision);
  const std::uint32_t lane = thread % kWarpSize;
  std::uint32_t checksum = 0;
  for (std::uint32_t accumulator = 0; accumulator < tensor_columns(job.path) / 2; ++accumulator) {
    // PTX's layout: four accumulators for each tile of 16 rows and 8 columns.
    const std::uint32_t row = 16 * (thread / kWarpSize) + lane / 4 + 8 * (accumulator / 2 % 2);
    const std::uint32_t column = 8 * (accumulator / 4) + 2 * (lane % 4) + accumulator % 2;
    std::int64_t sum = 0;
    for (std::size_t slice = 0; slice < kTensorSlices; ++slice) {
      const int* a = &operands[(slice * kTensorLines + row) * length];
      const int* b = &operands[(slice * kTensorLines + kTensorRows + column) * length];
      sum += std::inner_product(a, a + length, b, 0);
    }
    const std::uint64_t bits = accumulator_bits(job.precision, sum * (kTensorSteps / kTensorSlices));
    checksum =
        job.precision == Precision::fp64 ? fold(checksum, bits) : fold(checksum, static_cast<std::uint32_t>(bits));
  }
  return checksum;
}

}  // namespace

bool has_tensor_code(const CodeFeatures& code, TensorPath path, Precision precision) {
  if (precision == Precision::fp32) {
    return false;
  }
  if (path == TensorPath::wgmma) {
    return code.wgmma && precision != Precision::fp64;
  }
  if (precision == Precision::fp8 && code.architecture >= 100 && code.architecture < 120) {
    return false;  // the compiler emulates it there, and a rate would not be the tensor cores'
  }
  const bool on_turing = precision == Precision::fp16 || precision == Precision::int8;
  return code.architecture >= (precision == Precision::fp8 ? 89 : on_turing ? 75 : 80);
}

double tensor_round_operations(TensorPath path, Precision precision) {
  constexpr std::uint32_t kWarps = kTensorThreads / kWarpSize;
  return 2.0 * kWarps * kTensorSteps * 16 * tensor_columns(path) * line_length(precision);
}

std::vector<std::byte> tensor_operands(const TensorJob& job) {
  const std::vector<int> whole = whole_operands(job);
  std::vector<std::byte> operands(kTensorOperandBytes);
  for (std::uint32_t index = 0; index < whole.size(); ++index) {
    const double value = is_exact(job.data) ? whole[index] : full_operand(job, index);
    encode_operand(job.precision, value, &operands[index * operand_bytes(job.precision)]);
  }
  return operands;
}

WarpChecksums expected_tensor(const TensorJob& job) {
  const std::vector<int> operands = whole_operands(job);
  return warp_checksums(kTensorRows / 16, [&](std::uint32_t thread) {
    const std::uint32_t each_round = round_checksum(job, operands, thread);
    std::uint32_t checksum = 0;
    for (std::uint32_t round = 0; round < job.rounds; ++round) {
      checksum = fold(checksum, each_round);
    }
    return checksum;
  });
}

}  // namespace assay::kernels
