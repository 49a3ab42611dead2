#include "kernels/tensor_round.cuh"

// Hopper's wgmma, with both operands in shared memory. Two warpgroups take turns, so that one keeps the tensor cores
// busy while the other folds its accumulators.

namespace assay::kernels {
namespace {

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

constexpr int kAccumulators = tensor_columns(TensorPath::wgmma) / 2;

#define ASSAY_ACCUMULATOR_NAMES                                                  \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"                       \
  "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,"             \
  "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,"             \
  "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,"             \
  "%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,"             \
  "%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,"             \
  "%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111," \
  "%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
#define ASSAY_4(as, at) as(d[at]), as(d[at + 1]), as(d[at + 2]), as(d[at + 3])
#define ASSAY_16(as, at) ASSAY_4(as, at), ASSAY_4(as, at + 4), ASSAY_4(as, at + 8), ASSAY_4(as, at + 12)
#define ASSAY_64(as, at) ASSAY_16(as, at), ASSAY_16(as, at + 16), ASSAY_16(as, at + 32), ASSAY_16(as, at + 48)
#define ASSAY_WGMMA(instruction, modifiers, constraint)                                                  \
  asm volatile("{ .reg .pred keep; setp.ne.u32 keep, %130, 0; wgmma.mma_async.sync.aligned." instruction \
               " {" ASSAY_ACCUMULATOR_NAMES "}, %128, %129, keep" modifiers "; }"                        \
               : ASSAY_64(constraint, 0), ASSAY_64(constraint, 64)                                       \
               : "l"(a), "l"(b), "r"(keep))

/// d = a * b, plus d when `keep` is not zero.
template <Precision kPrecision>
__device__ __forceinline__ void multiply(Accumulator<kPrecision> (&d)[kAccumulators], std::uint64_t a, std::uint64_t b,
                                         std::uint32_t keep) {
  if constexpr (kPrecision == Precision::bf16) {
    ASSAY_WGMMA("m64n256k16.f32.bf16.bf16", ", 1, 1, 0, 0", "+f");
  } else if constexpr (kPrecision == Precision::fp16) {
    ASSAY_WGMMA("m64n256k16.f32.f16.f16", ", 1, 1, 0, 0", "+f");
  } else if constexpr (kPrecision == Precision::tf32) {
    ASSAY_WGMMA("m64n256k8.f32.tf32.tf32", ", 1, 1", "+f");
  } else if constexpr (kPrecision == Precision::fp8) {
    ASSAY_WGMMA("m64n256k32.f32.e4m3.e4m3", ", 1, 1", "+f");
  } else {
    ASSAY_WGMMA("m64n256k32.s32.s8.s8", "", "+r");
  }
}

/// Keeps the compiler from reading an accumulator before the wait that makes it valid.
__device__ __forceinline__ void settle(float& value) { asm volatile("" : "+f"(value)::"memory"); }
__device__ __forceinline__ void settle(std::uint32_t& value) { asm volatile("" : "+r"(value)::"memory"); }

/// wgmma reads core matrices of 8 lines by 16 bytes. The two that make up eight whole lines lie side by side.
__device__ void stage_operands(const std::byte* operands) {
  for (std::uint32_t index = threadIdx.x; index < kTensorOperandBytes / sizeof(uint4); index += blockDim.x) {
    const std::uint32_t line = index / 2;
    block_shared[line / 8 * 16 + index % 2 * 8 + line % 8] = reinterpret_cast<const uint4*>(operands)[index];
  }
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// Address, then the steps to the next core matrix along a line and across lines, all in units of 16 bytes.
__device__ __forceinline__ std::uint64_t describe(std::uint32_t slice, std::uint32_t line) {
  const auto base = static_cast<std::uint32_t>(__cvta_generic_to_shared(block_shared));
  const std::uint32_t address = ((base & 0x3FFFF) + (slice * kTensorLines + line) * kTensorLineBytes) / 16;
  return address | std::uint64_t{8} << 16 | std::uint64_t{16} << 32;
}

#endif

template <Precision kPrecision>
struct WgmmaWork {
  static constexpr unsigned kThreads = kTensorThreads;
  std::uint32_t rounds;
  const std::byte* operands;

  template <typename Probe>
  __device__ void run([[maybe_unused]] const SmLaunch& launch) const {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    constexpr long long kHeadStartCycles = 4000;
    stage_operands(operands);
    const Probe probe(launch, rounds);
    if (threadIdx.x >= kThreads / 2) {  // out of step, the warpgroups never fold at the same time
      for (const long long start = clock64(); clock64() - start < kHeadStartCycles;) {
      }
    }
    __syncwarp();

    std::uint32_t checksum = 0;
    Accumulator<kPrecision> d[kAccumulators] = {};
#pragma unroll 1
    for (std::uint32_t round = 0; round < rounds; ++round) {
#pragma unroll 1
      for (std::uint32_t done = 0; done < kTensorSteps; done += kTensorBatch) {
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (std::uint32_t step = 0; step < kTensorBatch; ++step) {
          const std::uint32_t slice = step % kTensorSlices;
          multiply<kPrecision>(d, describe(slice, 0), describe(slice, kTensorRows), step == 0 ? done : 1);
        }
        asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
      }
      asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
      for (auto& value : d) {
        settle(value);
      }
      checksum = fold_round(checksum, d, probe, round);
    }
    probe.finish(checksum);
#endif
  }
};

}  // namespace

void run_wgmma(const SmLaunch& launch, const TensorJob& job, const std::byte* operands) {
  launch_tensor_work<WgmmaWork, Precision::bf16, Precision::fp16, Precision::tf32, Precision::fp8, Precision::int8>(
      launch, job, operands);
}

}  // namespace assay::kernels
