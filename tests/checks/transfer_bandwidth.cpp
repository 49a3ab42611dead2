#include "harness/workloads/size_range.hpp"
#include "harness/workloads/transfers.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

void run(Case& test) {
  Bench bench(test);
  const std::size_t bytes = test.parameters.integer("bytes");
  const std::size_t pageable_bytes = test.parameters.integer("pageable_bytes");
  const std::size_t two_way_bytes = kernels::round_up(bytes, 2 * kernels::kVectorBytes);
  const HostBuffer pinned(HostKind::pinned, two_way_bytes);
  const HostBuffer pageable(HostKind::pageable, pageable_bytes);
  Transfers transfers(bench, std::max(two_way_bytes, pageable_bytes));
  const std::optional<double> peak = transfers.warm_up(pinned, bytes);

  const Sampling sampling = sampling_of(test, 0.05);
  const auto measure = [&](const std::string& name, const TransferRates& rates) {
    test.measure("h2d_" + name, rates.to_device, peak);
    test.measure("d2h_" + name, rates.to_host, peak);
  };
  bench.faults.spread_over(7);
  measure("pinned", transfers.rates(pinned, bytes, Mover::copy, sampling));
  measure("kernel", transfers.rates(pinned, bytes, Mover::kernel, sampling));
  measure("pageable", transfers.rates(pageable, pageable_bytes, Mover::copy, sampling));
  test.measure("bidirectional", transfers.two_way_rates(pinned, two_way_bytes, sampling),
               peak ? std::optional(2 * *peak) : std::nullopt);
}

void preflight(const Parameters& parameters, const Gpu& gpu) {
  for (const char* name : {"bytes", "pageable_bytes"}) {
    require_device_memory(gpu, 2 * parameters.real(name), name);
    require_host_memory(parameters.integer(name), name);
  }
}

const Registration kCheck({
    .info =
        {.name = "transfer.bandwidth",
         .summary = "copies over the host link, and the link's generation and width under traffic",
         .from_plan = Plan::quick,
         .needs = Needs::gpu_and_host,
         .order = 20,
         .parameters =
             {{.name = "bytes", .type = ParameterType::bytes, .value = "128MiB", .help = "in a pinned copy"},
              {.name = "pageable_bytes", .type = ParameterType::bytes, .value = "32MiB", .help = "in a pageable copy"},
              samples_parameter("5")},
         .metrics = {link_rate("h2d_pinned", Bound::link), link_rate("d2h_pinned", Bound::link),
                     link_rate("h2d_kernel", Bound::link), link_rate("d2h_kernel", Bound::link),
                     link_rate("h2d_pageable", Bound::host), link_rate("d2h_pageable", Bound::host),
                     link_rate("bidirectional", Bound::host)},
         .faults = {fault::kCorruptTransfer}},
    .run = run,
    .preflight = preflight,
});

}  // namespace
}  // namespace assay
