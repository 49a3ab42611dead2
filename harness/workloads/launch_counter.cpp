#include "harness/workloads/launch_counter.hpp"

#include <fmt/core.h>

#include "harness/workloads/mismatches.hpp"

namespace assay {

LaunchCounter::LaunchCounter(Bench& bench, std::string how) : bench_(bench), how_(std::move(how)) {
  count_.clear(bench.stream);
  if (bench.faults.due(fault::kLostLaunch)) {
    count_.poison(bench.stream);  // minus one: the first launch will leave no trace
    bench.faults.planted(how_);
  }
  bench.stream.wait();
}

void LaunchCounter::launch(cudaStream_t stream) const {
  kernels::increment(stream, reinterpret_cast<std::byte*>(count_.get()));
}

void LaunchCounter::expect(std::uint64_t launches) const {
  ASSAY_CUDA(cudaDeviceSynchronize);
  if (const std::uint32_t counted = count_.read(bench_.stream).front();
      counted != static_cast<std::uint32_t>(launches)) {
    Finding finding =
        wrong_result(fmt::format("wrong count of launches in {}: {} of {} ran", how_, counted, launches), how_);
    finding.gpu = bench_.gpu.uuid;
    throw CaseStopped(finding);
  }
}

}  // namespace assay
