#include "harness/workloads/managed.hpp"

#include "harness/workloads/mismatches.hpp"

namespace assay {
namespace {

using ManagedMemory = Owned<std::byte*, cudaFree>;

ManagedMemory allocate_managed(std::size_t bytes) {
  if (bytes > std::min(kMostManagedBytes, free_device_memory())) {
    throw cuda_failure(cudaErrorMemoryAllocation, "cudaMallocManaged");
  }
  void* data = nullptr;
  if (bytes != 0) {
    ASSAY_CUDA(cudaMallocManaged, &data, bytes);
  }
  return ManagedMemory(static_cast<std::byte*>(data));
}

void prefetch(const Stream& stream, Region region, cudaMemLocation to) {
#if CUDART_VERSION >= 13000
  ASSAY_CUDA(cudaMemPrefetchAsync, region.data, region.bytes, to, 0, stream);
#else
  ASSAY_CUDA(cudaMemPrefetchAsync_v2, region.data, region.bytes, to, 0, stream);
#endif
}

}  // namespace

std::vector<double> managed_launch_times(Bench& bench, std::size_t pages, Touch touch, const Sampling& sampling) {
  const ManagedMemory memory = allocate_managed(pages * kManagedPageBytes);
  const auto counter = [&](std::size_t page) -> std::uint32_t& {
    return *reinterpret_cast<std::uint32_t*>(memory.get() + page * kManagedPageBytes);
  };
  std::uint32_t expected = bench.fresh_seed();
  for (std::size_t page = 0; page < pages; ++page) {
    counter(page) = expected;
  }
  if (pages != 0 && bench.faults.due(fault::kBitFlip)) {
    const std::size_t offset = bench.faults.pick(pages) * kManagedPageBytes;
    bench.faults.flip_bit(bench.stream, {memory.get() + offset, 4, offset});
  }

  std::vector<double> times = sample(sampling, [&] {
    bench.test.progress();
    const Stopwatch clock;
    kernels::increment(bench.stream, memory.get(), touch == Touch::both ? pages : 0, kManagedPageBytes);
    bench.stream.wait();
    for (std::size_t page = 0; page < pages && touch != Touch::nobody; ++page) {
      ++counter(page);
    }
    expected += static_cast<std::uint32_t>(touch);
    return 1e6 * clock.seconds();
  });

  for (std::size_t page = 0; page < pages; ++page) {
    if (counter(page) != expected) {
      Finding finding = wrong_words({1, {{{page * kManagedPageBytes, expected, counter(page)}}}}, "a managed page");
      finding.action = Action::inspect;
      throw CaseStopped(finding);
    }
  }
  return times;
}

std::vector<double> prefetch_rates(Bench& bench, std::size_t bytes, const Sampling& sampling) {
  const ManagedMemory memory = allocate_managed(bytes);
  const Region region{memory.get(), bytes};
  const cudaMemLocation gpu{cudaMemLocationTypeDevice, bench.device.ordinal};
  prefetch(bench.stream, region, gpu);
  return sample(sampling, [&] {
    const Pattern pattern = bench.fresh_pattern();
    kernels::fill(bench.stream, region, pattern);
    prefetch(bench.stream, region, {cudaMemLocationTypeHost, 0});
    bench.stream.wait();
    const Stopwatch clock;  // the driver does much of it on the CPU
    prefetch(bench.stream, region, gpu);
    bench.stream.wait();
    const double seconds = clock.seconds();
    bench.expect(region, pattern, "prefetched memory", Action::inspect);
    bench.test.progress();
    return gigabytes_per_second(bytes, seconds);
  });
}

}  // namespace assay
