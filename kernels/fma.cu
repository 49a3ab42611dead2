#include "kernels/fma_chains.hpp"
#include "kernels/per_sm.cuh"

namespace assay::kernels {
namespace {

template <typename Format>
struct FmaWork {
  static constexpr unsigned kThreads = kFmaThreads;
  FmaJob job;

  template <typename Probe>
  __device__ void run(const SmLaunch& launch) const {
    const Probe probe(launch, job.rounds);
    probe.finish(fma_checksum<Format>(job, threadIdx.x % kFmaVariants, probe));
  }
};

}  // namespace

void run_fma(const SmLaunch& launch, const FmaJob& job) {
  with_format(job.precision, [&](auto format) { launch_per_sm(launch, FmaWork<decltype(format)>{job}); });
}

}  // namespace assay::kernels
