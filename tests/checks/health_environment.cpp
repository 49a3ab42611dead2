#include "harness/support/clock.hpp"
#include "tests/checks/health.hpp"

namespace assay {
namespace {

constexpr double kPollSeconds = 0.1;

bool registering(const GpuReading& reading) {
  return reading.fabric && reading.fabric->state == FabricState::in_progress;
}

void run(Case& test) {
  const auto read = [&] {
    return read_node({test.gpu()}, {part::nvlinks, part::fabric, part::partitions, part::usage});
  };
  NodeReading node = read();
  // The fabric manager needs some seconds after a boot.
  for (const Stopwatch waited; registering(node.gpus.front()) && waited.seconds() < test.parameters.real("grace");) {
    test.progress();
    sleep_seconds(kPollSeconds);
    node = read();
  }
  add_versions(node);
  test.record.health.node = std::move(node);
}

const Registration kCheck({
    .info = {.name = "health.environment",
             .summary = "driver versions, fabric registration, MIG and other users of the GPU",
             .from_plan = Plan::probe,
             .needs = Needs::nothing,
             .order = 2,
             .parameters = {{.name = "grace",
                             .type = ParameterType::seconds,
                             .value = "30s",
                             .help = "how long to wait for a fabric registration that is in progress",
                             .min = 0,
                             .max = 3600,
                             .by_plan = {{"probe", "5s"}, {"quick", "5s"}},
                             .changes_workload = false}},
             .not_validated = "MIG and the NVLink fabric"},
    .run = run,
});

}  // namespace
}  // namespace assay
