#include "harness/cuda/peaks.hpp"
#include "harness/workloads/chase.hpp"
#include "harness/workloads/screen.hpp"
#include "harness/workloads/size_range.hpp"
#include "harness/workloads/streaming.hpp"
#include "kernels/on_chip.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

/// Returns how many SMs gave a wrong answer.
std::size_t test_sms(Bench& bench) {
  const auto rounds = static_cast<std::uint32_t>(bench.test.parameters.integer("rounds"));
  const kernels::StorageJob registers{bench.fresh_seed(), 64 * rounds};
  const kernels::StorageJob shared{bench.fresh_seed(), rounds};
  const std::size_t shared_bytes = bench.device.shared_bytes_per_block;
  const SmWork in_registers{
      .unit = "registers",
      .seed = registers.seed,
      .launch = [=](const kernels::SmLaunch& launch) { kernels::run_registers(launch, registers); },
      .expected = in_background([=] { return kernels::expected_registers(registers); })};
  const SmWork in_shared{
      .unit = "shared_memory",
      .seed = shared.seed,
      .launch = [=](const kernels::SmLaunch& launch) { kernels::run_shared_memory(launch, shared); },
      .expected = in_background([=] { return kernels::expected_shared_memory(shared, shared_bytes); }),
      .all_shared_memory = true};
  Screen screen(bench);
  screen.run(in_registers);
  const std::size_t traffic = shared_bytes * (1 + kernels::kSharedReads) * rounds * bench.device.sm_count;
  bench.test.measure(
      "shared_rate",
      sample(sampling_of(bench.test), [&] { return gigabytes_per_second(traffic, screen.run(in_shared)); }),
      shared_memory_peak(bench.device));
  return screen.mismatches();
}

/// A buffer a little smaller than L2 stays in it while it is written and verified over and over.
void test_l2(Bench& bench, Region region) {
  Pattern held = bench.fresh_pattern();
  kernels::fill(bench.stream, region, held);
  for (std::uint64_t round = 0; round < bench.test.parameters.integer("rounds"); ++round) {
    const Pattern next = round % 2 == 0 ? held.inverse() : bench.fresh_pattern();
    bench.faults.strike(bench.stream, region);
    kernels::rewrite(bench.stream, region, held, next, bench.log.get());
    held = next;
  }
  bench.expect(region, held, "L2");
}

void run(Case& test) {
  Bench bench(test);
  const std::size_t wrong_sms = test_sms(bench);
  const std::size_t l2_bytes = bench.device.l2_bytes;
  const DeviceBuffer buffer(std::max<std::size_t>(test.parameters.integer("dram_bytes"), l2_bytes));
  test_l2(bench, buffer.first(l2_bytes / 4 * 3));
  wait_for_scrubbing();

  // Large GPUs keep a copy of a line in each half of L2, so a quarter of it is what surely stays there.
  SummedBuffer resident(bench, buffer.first(l2_bytes / 4));
  const SummedBuffer::Range all = resident.whole();
  test.measure("l2_rate", sample(sampling_of(test), [&] { return resident.reread_rate(all, 512); }));

  const auto hops = static_cast<std::uint32_t>(test.parameters.integer("hops"));
  Chase near(bench, buffer.first(l2_bytes / 16), "L2");
  near.latency(near.nodes());
  test.measure("l2_latency", sample(sampling_of(test, 0.02), [&] { return near.latency(hops); }));
  Chase far(bench, buffer.first(test.parameters.integer("dram_bytes")), "memory");
  test.measure("dram_latency", sample(sampling_of(test, 0.02), [&] { return far.latency(hops); }));
  test.measure("mismatches", static_cast<double>(wrong_sms));
}

const Registration kCheck({
    .info = {.name = "memory.on_chip",
             .summary = "patterns through registers, shared memory and L2; their rates and latencies",
             .order = 34,
             .parameters = {{.name = "rounds", .value = "32", .help = "patterns through each store", .max = 4096},
                            {.name = "hops", .value = "2048", .help = "loads in a sample of latency", .max = 1e6},
                            {.name = "dram_bytes",
                             .type = ParameterType::bytes,
                             .value = "1GiB",
                             .help = "that the chase through DRAM covers",
                             .min = kernels::Chain::kNodeBytes},
                            samples_parameter("5")},
             .metrics = {chip_rate("shared_rate", "GB/s", 0.2),
                         {.name = "l2_rate", .unit = "GB/s", .fallback_limit = 200},
                         host_time("l2_latency", 1000, "ns"),
                         host_time("dram_latency", 2500, "ns"),
                         mismatch_count()},
             .faults = {fault::flip_in("registers"), fault::flip_in("shared_memory"), fault::kBitFlip}},
    .run = run,
    .preflight = [](const Parameters& parameters,
                    const Gpu& gpu) { require_device_memory(gpu, parameters.real("dram_bytes"), "dram_bytes"); },
});

}  // namespace
}  // namespace assay
