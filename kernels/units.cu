#include "kernels/per_sm.cuh"
#include "kernels/unit_steps.hpp"

// The steps that only a GPU can take. units_reference.cpp says what each must give.

namespace assay::kernels {
namespace {

#define ASSAY_APPROXIMATE(name, function)                                                           \
  asm volatile(name ".approx.f32 %0, %1;" : "=f"(result) : "f"(special_argument(function, draws))); \
  emit(as<std::uint32_t>(result))

struct SpecialStep {
  template <typename Emit>
  __device__ void operator()(Draws draws, Emit& emit) const {
    float result;
    ASSAY_APPROXIMATE("ex2", 0);
    ASSAY_APPROXIMATE("lg2", 1);
    ASSAY_APPROXIMATE("rcp", 2);
    ASSAY_APPROXIMATE("rsqrt", 3);
    ASSAY_APPROXIMATE("sqrt", 4);
    ASSAY_APPROXIMATE("sin", 5);
    ASSAY_APPROXIMATE("cos", 6);
  }
};

__global__ void special_results_kernel(std::uint32_t seed, float* results) {
  float* next = results + (std::size_t{blockIdx.x} * kWarpSize + threadIdx.x) * kSpecialFunctions.size();
  auto emit = [&](std::uint32_t bits) { *next++ = as<float>(bits); };
  SpecialStep{}(Draws{seed, blockIdx.x, threadIdx.x}, emit);
}

/// Each thread works on a cell of its own in shared and in global memory, and each warp contends for a third.
struct AtomicStep {
  std::uint32_t* cells;

  template <typename Emit>
  __device__ static void exercise(std::uint32_t* cell, Draws draws, Emit& emit) {
    atomicExch(cell, draws[0]);
    emit(atomicAdd(cell, draws[1]));
    emit(atomicXor(cell, draws[2]));
    emit(atomicMax(cell, draws[3]));
    emit(atomicCAS(cell, draws[3], draws[4]));
    emit(atomicOr(cell, 0));
  }

  template <typename Emit>
  __device__ void operator()(Draws draws, Emit& emit) const {
    auto* const shared = reinterpret_cast<std::uint32_t*>(block_shared);
    exercise(shared + threadIdx.x, draws, emit);
    exercise(cells + blockIdx.x * blockDim.x + threadIdx.x, draws, emit);

    std::uint32_t* const contended = shared + blockDim.x + threadIdx.x / kWarpSize;
    atomicExch(contended, 0);
    __syncwarp();
    atomicAdd(contended, draws.of_lane(0)[0] + draws.lane);
    __syncwarp();
    emit(atomicOr(contended, 0));
    __syncwarp();
  }
};

__device__ std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

/// Copies 32 vectors a warp from global to shared memory, by cp.async or by the bulk copy engine.
template <bool kBulk>
struct CopyStep {
  const std::byte* source;

  template <typename Emit>
  __device__ void operator()(Draws draws, Emit& emit) const {
    [[maybe_unused]] const uint4* const from = reinterpret_cast<const uint4*>(source) + copy_source_index(draws);
    [[maybe_unused]] const std::uint32_t to = shared_address(block_shared + threadIdx.x);
    if constexpr (kBulk) {
#if __CUDA_ARCH__ >= 900
      copy_in_bulk(to, from, draws);
#endif
    } else {
#if __CUDA_ARCH__ >= 800
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16; cp.async.wait_all;" ::"r"(to),
                   "l"(__cvta_generic_to_global(from + draws.lane))
                   : "memory");
#endif
    }
    const uint4 vector = block_shared[threadIdx.x];
    emit(vector.x);
    emit(vector.y);
    emit(vector.z);
    emit(vector.w);
    __syncwarp();
  }

#if __CUDA_ARCH__ >= 900
  __device__ static void copy_in_bulk(std::uint32_t to, const uint4* from, Draws draws) {
    constexpr std::uint32_t kBytes = kWarpSize * sizeof(uint4);
    constexpr std::uint64_t kPatienceNanoseconds = 1'000'000;
    const std::uint32_t barrier = shared_address(block_shared + blockDim.x + threadIdx.x / kWarpSize);
    if (draws.lane == 0) {
      if (draws.iteration == 0) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier) : "memory");
      }
      asm volatile(
          "fence.proxy.async.shared::cta;"
          "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %3;"
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, [%0];" ::"r"(barrier),
          "r"(to), "l"(__cvta_generic_to_global(from)), "n"(kBytes)
          : "memory");
    }
    __syncwarp();
    // A copy that never lands must end as a mismatch and not as a hang. Time may pass while the kernel is switched
    // out, so the last look comes after the deadline.
    const std::uint64_t start = nanoseconds_now();
    std::uint32_t landed = 0;
    for (int late_looks = 0; landed == 0 && late_looks < 100;) {
      late_looks += nanoseconds_now() - start > kPatienceNanoseconds ? 1 : 0;
      asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                   : "=r"(landed)
                   : "r"(barrier), "r"(draws.iteration % 2)
                   : "memory");
    }
  }
#endif
};

template <typename Step>
struct UnitWork {
  static constexpr unsigned kThreads = kUnitThreads;
  UnitJob job;
  Step step;

  template <typename Probe>
  __device__ void run(const SmLaunch& launch) const {
    const Probe probe(launch, job.iterations);
    probe.finish(unit_checksum(job, threadIdx.x % kWarpSize, step, probe));
  }
};

}  // namespace

void run_unit(const SmLaunch& launch, const UnitJob& job, const UnitMemory& memory) {
  const auto start = [&](auto step) { launch_per_sm(launch, UnitWork<decltype(step)>{job, step}); };
  switch (job.unit) {
    case Unit::special:
      return start(SpecialStep{});
    case Unit::atomic:
      return start(AtomicStep{memory.cells});
    case Unit::async_copy:
      return start(CopyStep<false>{memory.source});
    case Unit::bulk_copy:
      return start(CopyStep<true>{memory.source});
    default:
      with_portable_step(job.unit, start);
  }
}

void sample_special_functions(cudaStream_t stream, const UnitJob& job, float* results) {
  special_results_kernel<<<job.iterations, kWarpSize, 0, stream>>>(job.seed, results);
}

}  // namespace assay::kernels
