#include "harness/workloads/bench.hpp"

#include <fmt/core.h>

#include "harness/cuda/host_memory.hpp"
#include "harness/workloads/mismatches.hpp"

namespace assay {

Bench::Bench(Case& its_test, const Gpu& its_gpu)
    : test(its_test),
      gpu(its_gpu),
      device(open_device(its_gpu)),
      faults(its_test),
      seeds_(its_test.seed + static_cast<std::uint64_t>(its_gpu.index)) {
  log.clear(stream);
  if (!test.record.id.gpu.empty() && !bind_to_numa_node(device.numa_node)) {
    test.note("unbound", fmt::format("could not bind to the GPU's NUMA node {}", device.numa_node));
  }
}

kernels::MismatchLog Bench::take_log() const {
  const kernels::MismatchLog logged = log.read(stream).front();
  if (logged.count != 0) {
    log.clear(stream);
  }
  return logged;
}

void Bench::expect_clean_log(std::string_view what, Action action) const {
  if (const kernels::MismatchLog logged = take_log(); logged.count != 0) {
    Finding finding = wrong_words(logged, what);
    finding.action = action;
    finding.gpu = gpu.uuid;
    throw CaseStopped(finding);
  }
}

void Bench::expect(Region region, const Pattern& expected, std::string_view what, Action action) {
  faults.strike(stream, region, expected);
  kernels::verify(stream, region, expected, log.get());
  expect_clean_log(what, action);
}

}  // namespace assay
