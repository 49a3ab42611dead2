#include "harness/health/changes.hpp"
#include "tests/checks/health.hpp"

namespace assay {
namespace {

void run(Case& test) {
  NodeReading node = read_node(test.plan.gpus, {part::pcie_link, part::nvlinks, part::link_errors});
  add_bus(node);
  add_changes_since(test.plan, node);

  std::optional<int> narrowest;
  std::optional<std::uint64_t> most_replays;
  std::optional<double> fastest_growth;
  for (const GpuReading& reading : node.gpus) {
    if (reading.link && reading.link->width && (!narrowest || reading.link->width < narrowest)) {
      narrowest = reading.link->width;
    }
    most_replays = std::max(most_replays, value_of(reading.counters, counter::kPcieReplays));
    if (reading.changes_seconds) {
      fastest_growth = std::max(fastest_growth.value_or(0), growth_rate(reading, counter::kPcieReplays));
    }
  }
  measure_if_known(test, "pcie_width", narrowest);
  measure_if_known(test, "pcie_replays", most_replays);
  measure_if_known(test, "pcie_replay_rate", fastest_growth, "needs an earlier run, from --since");
  test.record.health.node = std::move(node);
}

const Registration kCheck({
    .info = {.name = "health.links",
             .summary = "PCIe width and errors, NVLinks, and the switches and network cards of the platform",
             .from_plan = Plan::probe,
             .needs = Needs::nothing_node,
             .order = 5,
             .metrics = {health_figure("pcie_width", "lanes", Better::higher), health_figure("pcie_replays", "count"),
                         health_figure("pcie_replay_rate", "count/min")},
             .not_validated = "NVLink, NVSwitch and chip-to-chip links"},
    .run = run,
});

}  // namespace
}  // namespace assay
