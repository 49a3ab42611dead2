#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "kernels/read_sum.hpp"

namespace assay::kernels {
namespace {

using Sum = unsigned long long;

/// Short pieces keep the GPU's reads close together in DRAM. Longer ones spread the cost of a block's total, which
/// matters when the loads are of one or two bytes, or come from L2.
constexpr std::uint64_t kShortPieceBytes = 16 << 10;
constexpr std::uint64_t kLongPieceBytes = 64 << 10;

template <typename Operand>
__device__ auto value_of(Operand operand) {
  if constexpr (std::is_same_v<Operand, ulonglong2>) {
    return operand.x + operand.y;
  } else {
    return static_cast<std::conditional_t<(sizeof(Operand) < 4), std::uint32_t, Sum>>(operand);
  }
}

/// One atomic for each block: one for each warp would be the bottleneck.
__device__ void add_block_total(Sum value, Sum* sum) {
  __shared__ Sum warp_totals[kWarpSize];
  const auto warp_total = [](Sum total) {
    for (unsigned distance = kWarpSize / 2; distance > 0; distance /= 2) {
      total += __shfl_xor_sync(~0U, total, distance);
    }
    return total;
  };
  value = warp_total(value);
  if (threadIdx.x % kWarpSize == 0) {
    warp_totals[threadIdx.x / kWarpSize] = value;
  }
  __syncthreads();
  if (threadIdx.x < kWarpSize) {
    value = warp_total(threadIdx.x < blockDim.x / kWarpSize ? warp_totals[threadIdx.x] : 0);
    if (threadIdx.x == 0) {
      atomicAdd(sum, value);
    }
  }
}

/// Block b sums the operands from b * piece on.
template <typename Operand, int kUnroll, bool kPastL1 = false>
__global__ void sum_kernel(const std::byte* data, std::uint64_t count, std::uint64_t piece, Sum* sum) {
  const auto* const operands = reinterpret_cast<const Operand*>(data);
  const std::uint64_t end = min(count, (blockIdx.x + std::uint64_t{1}) * piece);
  std::uint64_t index = blockIdx.x * piece + threadIdx.x;
  Sum total = 0;
#pragma unroll 1
  for (; index + (kUnroll - 1) * blockDim.x < end; index += kUnroll * blockDim.x) {
    Operand loaded[kUnroll];
#pragma unroll
    for (int step = 0; step < kUnroll; ++step) {
      const Operand* const address = operands + index + step * blockDim.x;
      loaded[step] = kPastL1 ? __ldcg(address) : __ldg(address);
    }
    decltype(value_of(loaded[0])) batch = 0;
#pragma unroll
    for (const Operand& operand : loaded) {
      batch += value_of(operand);
    }
    total += batch;
  }
#pragma unroll 1
  for (; index < end; index += blockDim.x) {
    total += value_of(operands[index]);
  }
  add_block_total(total, sum);
}

using Kernel = void (*)(const std::byte*, std::uint64_t, std::uint64_t, Sum*);

template <typename Operand, int... kLess>
Kernel unrolled(int unroll, std::integer_sequence<int, kLess...>) {
  return std::array<Kernel, kMaxUnroll>{sum_kernel<Operand, kLess + 1>...}.at(unroll - 1);
}

Kernel kernel_for(const ReadShape& shape) {
  constexpr auto kUnrolls = std::make_integer_sequence<int, kMaxUnroll>();
  switch (shape.operand_bytes) {
    case 1:
      return unrolled<unsigned char>(shape.unroll, kUnrolls);
    case 2:
      return unrolled<unsigned short>(shape.unroll, kUnrolls);
    case 4:
      return unrolled<unsigned>(shape.unroll, kUnrolls);
    case 8:
      return unrolled<Sum>(shape.unroll, kUnrolls);
    default:
      return unrolled<ulonglong2>(shape.unroll, kUnrolls);
  }
}

void launch(Kernel kernel, cudaStream_t stream, const std::byte* data, std::uint64_t count, const ReadShape& shape,
            unsigned repeats, Sum* sum) {
  const std::uint64_t piece_bytes = shape.operand_bytes >= 4 && repeats == 1 ? kShortPieceBytes : kLongPieceBytes;
  const std::uint64_t share =
      shape.blocks == 0 ? piece_bytes / shape.operand_bytes : divide_up<std::uint64_t>(count, shape.blocks);
  const std::uint64_t piece = round_up<std::uint64_t>(share, shape.unroll * shape.threads);
  const auto blocks = shape.blocks == 0 ? static_cast<unsigned>(divide_up(count, piece)) : shape.blocks;
  kernel<<<dim3(std::max(blocks, 1U), repeats), shape.threads, 0, stream>>>(data, count, piece, sum);
}

}  // namespace

void read_sum(cudaStream_t stream, const std::byte* data, std::uint64_t count, const ReadShape& shape, Sum* sum) {
  launch(kernel_for(shape), stream, data, count, shape, 1, sum);
}

void reread_sum(cudaStream_t stream, const std::byte* data, std::uint64_t count, unsigned repeats, Sum* sum) {
  constexpr ReadShape kShape{16, 4};
  launch(sum_kernel<ulonglong2, kShape.unroll, true>, stream, data, count, kShape, repeats, sum);
}

}  // namespace assay::kernels
