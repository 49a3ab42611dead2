#include "harness/health/changes.hpp"
#include "harness/health/gpu_rules.hpp"
#include "harness/support/clock.hpp"
#include "tests/checks/health.hpp"

namespace assay {
namespace {

constexpr double kGapSeconds = 0.1;

void run(Case& test) {
  NodeReading node = read_node({test.gpu()}, {part::sample, part::fan, part::slowdown_time});
  add_changes_since(test.plan, node);
  GpuReading& reading = node.gpus.front();
  const Sample first = reading.sample.value_or(Sample{});
  Slowdowns& slowdowns = reading.slowdowns.emplace();
  add_sample(first, slowdowns);
  // Only more samples can tell a blip from a slowdown, and a healthy GPU need not wait for them.
  Sample last = first;
  while (is_troubling(last.clock_reasons.value_or(0)) && slowdowns.samples < kSustainedSamples) {
    sleep_seconds(kGapSeconds);
    last = read_gpu(test.gpu(), {part::sample}).sample.value_or(Sample{});
    add_sample(last, slowdowns);
  }
  measure_if_known(test, "temperature", first.temperature_c);
  measure_if_known(test, "memory_temperature", first.memory_temperature_c);
  measure_if_known(test, "margin", first.thermal_margin_c);
  measure_if_known(test, "fan", reading.fan_percent);
  test.record.health.node = std::move(node);
}

const Registration kCheck({
    .info = {.name = "health.thermal",
             .summary = "temperatures, the margin to the limit and the reasons for a lowered clock",
             .from_plan = Plan::probe,
             .needs = Needs::nothing,
             .order = 4,
             .metrics = {health_figure("temperature", "C"), health_figure("memory_temperature", "C"),
                         health_figure("margin", "C", Better::higher), health_figure("fan", "%")}},
    .run = run,
});

}  // namespace
}  // namespace assay
