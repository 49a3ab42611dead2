#include "harness/node/read_node.hpp"

#include "harness/health/changes.hpp"
#include "harness/journal/journal.hpp"
#include "harness/node/bus.hpp"
#include "harness/node/nvml.hpp"
#include "harness/node/system.hpp"
#include "harness/support/clock.hpp"

namespace assay {

NodeReading read_node(const std::vector<Gpu>& gpus, const std::vector<Part>& parts) {
  NodeReading node{.time = wall_time(), .boot_id = boot_id()};
  if (const auto problem = start_nvml()) {
    for (const Gpu& gpu : gpus) {
      node.gpus.push_back({.gpu = gpu, .unknown = {{Reading::identity, Why::error, problem->message}}});
    }
    return node;
  }
  node.driver_version = driver_version();
  node.gpus = read_gpus(gpus, parts);
  return node;
}

void add_versions(NodeReading& node) {
  node.module_version = kernel_module_version();
  node.library_version = library_file_version();
}

void add_bus(NodeReading& node) {
  node.bus = read_bus();
  if (!node.bus) {
    node.unknown.push_back({Reading::pci_bus, Why::denied, "/sys/bus/pci/devices shows no device"});
  }
}

void add_other_gpus(NodeReading& node) {
  std::vector<Gpu> counted = counted_gpus();
  // A GPU that does not answer can be told only by its index, which is right unless the node has rebooted.
  std::erase_if(counted, [&](const Gpu& gpu) {
    return std::ranges::any_of(node.gpus, [&](const GpuReading& tested) { return tested.gpu.index == gpu.index; });
  });
  node.others = read_gpus(counted, {part::identity});
  std::erase_if(node.others, [&](const GpuReading& other) { return find_gpu(node, other.gpu.uuid) != nullptr; });
}

void add_changes_since(const RunPlan& plan, NodeReading& node) {
  if (plan.since_run.empty()) {
    return;
  }
  NodeReading baseline;
  read_journal(plan.since_run, [&](Record&& record) {
    if (auto* const reading = std::get_if<NodeReading>(&record); reading != nullptr && reading->time >= baseline.time) {
      baseline = std::move(*reading);
    }
  });
  add_changes(baseline, node);
}

}  // namespace assay
