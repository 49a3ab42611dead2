#include "harness/cuda/peaks.hpp"
#include "harness/workloads/memory_test.hpp"
#include "harness/workloads/size_range.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

void run(Case& test) {
  Bench bench(test);
  const std::uint64_t asked = test.parameters.integer("bytes");
  const std::uint64_t wanted = asked != 0 ? asked : bench.device.usable_bytes();
  const AllFreeMemory memory(wanted);

  MemoryTest memory_test(bench, memory);
  for (const MemoryPatterns patterns : chosen<MemoryPatterns>(test, "patterns")) {
    memory_test.run(patterns);
  }
  if (const double wait = test.parameters.real("retention"); wait > 0) {
    memory_test.retain(wait);
  }
  memory_test.finish();

  if (bench.faults.missed_its_chance()) {
    test.record.not_applicable = "there is no memory above 4 GiB";
  }
  test.measure("coverage", 100.0 * static_cast<double>(std::min(memory.bytes(), wanted)) / static_cast<double>(wanted));
  test.measure("bytes", static_cast<double>(memory.bytes()));
  test.measure("rate", memory_test.rates(), memory_peak(bench.device));
  test.measure("mismatches", static_cast<double>(memory_test.mismatches()));
}

ParameterInfo patterns_parameter() {
  ParameterInfo patterns = choice_parameter("patterns", "the patterns to run", names_of(all_of<MemoryPatterns>()));
  patterns.by_plan = {{"quick", "random"}, {"prove", "random"}};
  return patterns;
}

const Registration kCheck({
    .info = {.name = "memory.integrity",
             .summary = "classic memory patterns over all free memory, at full bandwidth",
             .from_plan = Plan::quick,
             .order = 60,
             .parameters = {{.name = "bytes",
                             .type = ParameterType::bytes,
                             .value = "0",
                             .help = "to test, which coverage is then a share of; 0 is all",
                             .min = 0},
                            patterns_parameter(),
                            {.name = "retention",
                             .type = ParameterType::seconds,
                             .value = "0",
                             .help = "how long a pattern, and then its inverse, must last",
                             .min = 0,
                             .max = 86400,
                             .by_plan = {{"burn-in", "30s"}},
                             .changes_workload = false}},
             .metrics = {rule("coverage", "%", Better::higher, 90), for_information("bytes", "bytes"),
                         chip_rate("rate", "GB/s", 0.5), mismatch_count()},
             .faults = {fault::kBitFlip, kHighBitFlip, kStuckBit, kAlias}},
    .run = run,
    .preflight = [](const Parameters& parameters,
                    const Gpu& gpu) { require_device_memory(gpu, parameters.real("bytes"), "bytes"); },
});

}  // namespace
}  // namespace assay
