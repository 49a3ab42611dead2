#include "harness/workloads/chase.hpp"
#include "harness/workloads/transfers.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

void run(Case& test) {
  Bench bench(test);
  const Sampling copies{.at_least = test.parameters.integer("copies"), .cap_seconds = 0, .warm_ups = 20};
  bench.faults.spread_over(3);
  for (const auto& [kind, name] : {std::pair{HostKind::pinned, "pinned"}, {HostKind::pageable, "pageable"}}) {
    const CopyLatencies latencies = copy_latencies(bench, kind, copies);
    test.measure(std::string("h2d_") + name, latencies.to_device);
    test.measure(std::string("d2h_") + name, latencies.to_host);
  }

  const std::size_t trips = test.parameters.integer("trips");
  const HostBuffer pinned(HostKind::pinned, std::max<std::size_t>(trips + 1, test.parameters.integer("chase_bytes")));
  const DeviceBuffer cell(1);
  test.measure("round_trip",
               sample(sampling_of(test, 0), [&] { return queued_round_trip(bench, pinned, cell, trips); }));

  const auto hops = static_cast<std::uint32_t>(test.parameters.integer("hops"));
  Chase chase(bench, pinned.on_device().first(test.parameters.integer("chase_bytes")), "host memory");
  test.measure("chase", sample(sampling_of(test, 0), [&] { return chase.latency(hops) / 1e3; }));
}

const Registration kCheck({
    .info = {.name = "transfer.latency",
             .summary = "one-byte copies, queued round trips, and a kernel's loads from host memory",
             .needs = Needs::gpu_and_host,
             .order = 21,
             .parameters = {{.name = "copies",
                             .value = "1000",
                             .help = "one-byte copies of each kind",
                             .max = 1e7,
                             .changes_workload = false},
                            {.name = "trips", .value = "50", .help = "round trips queued before each wait", .max = 1e5},
                            {.name = "hops", .value = "128", .help = "loads in a sample of the chase", .max = 1e6},
                            {.name = "chase_bytes",
                             .type = ParameterType::bytes,
                             .value = "2MiB",
                             .help = "that the chase covers",
                             .min = kernels::Chain::kNodeBytes,
                             .max = 0x1p30},
                            samples_parameter("100")},
             .metrics = {host_time("h2d_pinned", 200), host_time("d2h_pinned", 200), host_time("h2d_pageable", 200),
                         host_time("d2h_pageable", 200), host_time("round_trip", 200), host_time("chase", 20)},
             .faults = {fault::kCorruptTransfer}},
    .run = run,
});

}  // namespace
}  // namespace assay
