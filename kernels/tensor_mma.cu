#include "kernels/tensor_round.cuh"

// mma.sync, from Turing on, with both operands in registers.

namespace assay::kernels {
namespace {

// A lane holds 8 bytes of rows r and r + 8 of A, and the same 8 bytes of a column of B. That is not the order along
// the rows that PTX describes, but A and B agree, and a dot product needs no more.
struct Rows {
  uint2 upper;
  uint2 lower;
};

#define ASSAY_MMA_16X8(instruction, constraint)                                                         \
  asm volatile("mma.sync.aligned." instruction " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
               : constraint(d[0]), constraint(d[1]), constraint(d[2]), constraint(d[3])                 \
               : "r"(a.upper.x), "r"(a.lower.x), "r"(a.upper.y), "r"(a.lower.y), "r"(b.x), "r"(b.y))

#if __CUDA_ARCH__ >= 750 && __CUDA_ARCH__ < 800
/// Turing has only shapes of half the depth or less.
__device__ void multiply_half_depth(float* d, std::uint32_t upper, std::uint32_t lower, std::uint32_t b) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "r"(upper), "r"(lower), "r"(b));
}

__device__ void multiply_half_depth(std::uint32_t* d, std::uint32_t upper, std::uint32_t lower, std::uint32_t b) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
                 : "+r"(d[2 * half]), "+r"(d[2 * half + 1])
                 : "r"(half == 0 ? upper : lower), "r"(b));
  }
}
#endif

/// d += a * b for one tile of 16 by 8. Empty where has_tensor_code is false.
template <Precision kPrecision>
__device__ __forceinline__ void multiply([[maybe_unused]] Accumulator<kPrecision>* d, [[maybe_unused]] Rows a,
                                         [[maybe_unused]] uint2 b) {
#if __CUDA_ARCH__ >= 800
  if constexpr (kPrecision == Precision::bf16) {
    ASSAY_MMA_16X8("m16n8k16.row.col.f32.bf16.bf16.f32", "+f");
  } else if constexpr (kPrecision == Precision::fp16) {
    ASSAY_MMA_16X8("m16n8k16.row.col.f32.f16.f16.f32", "+f");
  } else if constexpr (kPrecision == Precision::tf32) {
    ASSAY_MMA_16X8("m16n8k8.row.col.f32.tf32.tf32.f32", "+f");
  } else if constexpr (kPrecision == Precision::int8) {
    ASSAY_MMA_16X8("m16n8k32.row.col.s32.s8.s8.s32", "+r");
  } else if constexpr (kPrecision == Precision::fp8) {
#if __CUDA_ARCH__ >= 890
    ASSAY_MMA_16X8("m16n8k32.row.col.f32.e4m3.e4m3.f32", "+f");
#endif
  } else {
#if __CUDA_ARCH__ >= 900  // where the older shape runs at half the rate
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                 : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
                 : "d"(as<double>(a.upper)), "d"(as<double>(a.lower)), "d"(as<double>(b)));
#else
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                   : "+d"(d[2 * half]), "+d"(d[2 * half + 1])
                   : "d"(as<double>(half == 0 ? a.upper : a.lower)), "d"(as<double>(b)));
    }
#endif
  }
#elif __CUDA_ARCH__ >= 750
  if constexpr (kPrecision == Precision::fp16 || kPrecision == Precision::int8) {
    multiply_half_depth(d, a.upper.x, a.lower.x, b.x);
    multiply_half_depth(d, a.upper.y, a.lower.y, b.y);
  }
#endif
}

template <Precision kPrecision>
struct MmaWork {
  static constexpr unsigned kThreads = kTensorThreads;
  static constexpr int kTiles = tensor_columns(TensorPath::mma) / 8;
  std::uint32_t rounds;
  const std::byte* operands;

  /// This lane's part of the eight lines from `line` on.
  __device__ uint2 load(std::uint32_t slice, std::uint32_t line) const {
    const std::byte* const lines = operands + (slice * kTensorLines + line) * kTensorLineBytes;
    return reinterpret_cast<const uint2*>(lines)[threadIdx.x % kWarpSize];
  }

  template <typename Probe>
  __device__ void run(const SmLaunch& launch) const {
    const std::uint32_t row = threadIdx.x / kWarpSize * 16 % kTensorRows;
    Rows a[kTensorSlices];
    uint2 b[kTensorSlices][kTiles];
#pragma unroll
    for (std::uint32_t slice = 0; slice < kTensorSlices; ++slice) {
      a[slice] = {load(slice, row), load(slice, row + 8)};
#pragma unroll
      for (int tile = 0; tile < kTiles; ++tile) {
        b[slice][tile] = load(slice, kTensorRows + 8 * tile);
      }
    }

    const Probe probe(launch, rounds);
    std::uint32_t checksum = 0;
#pragma unroll 1
    for (std::uint32_t round = 0; round < rounds; ++round) {
      Accumulator<kPrecision> d[4 * kTiles] = {};
      // Rolled, or the compiler could see that every round is the same and do the work once.
#pragma unroll 1
      for (std::uint32_t done = 0; done < kTensorSteps; done += kTensorBatch) {
#pragma unroll
        for (std::uint32_t step = 0; step < kTensorBatch; ++step) {
#pragma unroll
          for (int tile = 0; tile < kTiles; ++tile) {
            multiply<kPrecision>(d + 4 * tile, a[step % kTensorSlices], b[step % kTensorSlices][tile]);
          }
        }
      }
      checksum = fold_round(checksum, d, probe, round);
    }
    probe.finish(checksum);
  }
};

}  // namespace

void run_tensor(const SmLaunch& launch, const TensorJob& job, const std::byte* operands) {
  if (job.path == TensorPath::wgmma) {
    return run_wgmma(launch, job, operands);
  }
  launch_tensor_work<MmaWork, Precision::bf16, Precision::fp16, Precision::tf32, Precision::fp8, Precision::int8,
                     Precision::fp64>(launch, job, operands);
}

}  // namespace assay::kernels
