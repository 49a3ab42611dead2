#include <fmt/core.h>

#include "harness/cuda/peaks.hpp"
#include "harness/support/text.hpp"
#include "harness/workloads/bursts.hpp"
#include "harness/workloads/size_range.hpp"
#include "harness/workloads/streaming.hpp"
#include "harness/workloads/transfers.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

/// Records this GPU's rate, and the sum over all GPUs.
void measure_with_total(Case& test, const std::string& metric, const std::vector<double>& rates,
                        std::optional<double> peak = {}) {
  test.measure(metric, rates, peak);
  double total = median(rates);
  for (const std::string& other : test.services.barrier(fmt::format("{}", total))) {
    total += parse_number(other);
  }
  test.measure(metric + "_total", total);
}

void run(Case& test) {
  using kernels::Precision;
  Bench bench(test);
  const std::size_t copy_bytes = test.parameters.integer("copy_bytes");
  const DeviceBuffer memory(kernels::round_up(
      buffer_bytes(test.parameters.integer("read_bytes"), std::size_t{4} << 30, 2), kernels::kVectorBytes));
  SummedBuffer summed(bench, memory);
  const SummedBuffer::Range all = summed.whole();
  const HostBuffer pinned(HostKind::pinned, copy_bytes);
  Transfers transfers(bench, copy_bytes);
  transfers.warm_up(pinned, copy_bytes);
  const SmWork work = fma_work(bench.device, Precision::fp32, bench.fresh_seed(), 4e-3);
  work.expected.wait();

  // Each part ends at a barrier, which is the common start of the next.
  const Sampling together{.cap_seconds = 0, .for_seconds = test.parameters.real("seconds")};
  bench.faults.spread_over(5);
  test.services.barrier({});
  measure_with_total(test, "fp32", Bursts(bench, together, Bench::kQueueSeconds).rates(work),
                     fma_peak(bench.device, Precision::fp32));
  measure_with_total(test, "read", sample(together, [&] { return summed.read_rate(all); }), memory_peak(bench.device));
  const TransferRates copies = transfers.rates(pinned, copy_bytes, Mover::copy, together);
  measure_with_total(test, "h2d", copies.to_device);
  measure_with_total(test, "d2h", copies.to_host);
  const CopyLatencies latencies = copy_latencies(bench, HostKind::pinned, together);
  test.measure("h2d_latency", latencies.to_device);
  test.measure("d2h_latency", latencies.to_host);
}

void preflight(const Parameters& parameters, const Gpu& gpu) {
  require_device_memory(gpu, parameters.real("read_bytes") + 2 * parameters.real("copy_bytes"),
                        "read_bytes with copy_bytes");
  require_host_memory(parameters.integer("copy_bytes"), "copy_bytes");
}

const Registration kCheck({
    .info = {.name = "node.concurrent",
             .summary = "arithmetic, memory and host copies on all GPUs at once",
             .needs = Needs::together,
             .order = 50,
             .parameters =
                 {{.name = "seconds",
                   .type = ParameterType::seconds,
                   .value = "250ms",
                   .help = "for each of the four parts",
                   .min = 0.01,
                   .max = 60,
                   .by_plan = {{"prove", "20ms"}}},
                  {.name = "read_bytes",
                   .type = ParameterType::bytes,
                   .value = "0",
                   .help = "of device memory to read; 0 is 4 GiB, or less on a small GPU",
                   .min = 0},
                  {.name = "copy_bytes", .type = ParameterType::bytes, .value = "64MiB", .help = "in a host copy"}},
             .metrics = {{.name = "fp32", .unit = "TFLOP/s", .bound = Bound::sustained, .fallback_fraction = 0.25},
                         for_information("fp32_total", "TFLOP/s"),
                         chip_rate("read", "GB/s", 0.6),
                         for_information("read_total", "GB/s"),
                         link_rate("h2d", Bound::host),
                         for_information("h2d_total", "GB/s"),
                         link_rate("d2h", Bound::host),
                         for_information("d2h_total", "GB/s"),
                         host_time("h2d_latency", 200),
                         host_time("d2h_latency", 200)},
             .faults = {fault::kBitFlip},
             .not_validated = "more than one GPU at once"},
    .run = run,
    .preflight = preflight,
});

}  // namespace
}  // namespace assay
