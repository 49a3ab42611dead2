#include <bit>

#include "harness/support/text.hpp"
#include "harness/workloads/size_range.hpp"
#include "harness/workloads/transfers.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

void run(Case& test) {
  Bench bench(test);
  const std::uint64_t cap = std::min(test.parameters.integer("cap"), host_memory_to_spare());
  std::optional<HostBuffer> buffer;
  const auto can_lock = [&](std::uint64_t bytes) {
    test.progress();
    buffer.reset();
    buffer = HostBuffer::attempt_pinned(bytes);
    return buffer.has_value();
  };
  const std::uint64_t largest = largest_possible(cap, test.parameters.integer("resolution"), can_lock);
  if (largest == 0 || (!buffer && !can_lock(largest))) {
    throw CaseStopped({.action = Action::fix_environment,
                       .code = "no-memory",
                       .message = "no host memory can be page-locked; see ulimit -l"});
  }

  // The whole buffer must work, which a kernel shows without a device buffer of its size.
  const Pattern pattern = bench.fresh_pattern();
  kernels::fill(bench.stream, buffer->on_device(), pattern);
  bench.expect(buffer->on_device(), pattern, "page-locked host memory", Action::inspect);

  test.measure("bytes", static_cast<double>(largest));
  test.measure("power_of_two", static_cast<double>(std::bit_floor(largest)));
  if (cap < test.parameters.integer("cap")) {
    test.note("host-memory", "the host can spare only " + format_bytes(cap));
  }
}

const Registration kCheck({
    .info = {.name = "transfer.pinned_limit",
             .summary = "the largest buffer that can be page-locked",
             .needs = Needs::gpu_and_host,
             .order = 23,
             .parameters = {{.name = "cap",
                             .type = ParameterType::bytes,
                             .value = "1GiB",
                             .help = "the most to try, and never more than the host can spare"},
                            {.name = "resolution",
                             .type = ParameterType::bytes,
                             .value = "1MiB",
                             .help = "where the bisection stops",
                             .changes_workload = false}},
             .metrics = {{.name = "bytes", .unit = "bytes", .bound = Bound::host, .fallback_limit = 64 << 20},
                         for_information("power_of_two", "bytes")},
             .faults = {fault::kCorruptTransfer}},
    .run = run,
});

}  // namespace
}  // namespace assay
