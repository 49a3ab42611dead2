#include "harness/node/discovery.hpp"

#include <fmt/core.h>

#include "harness/health/inventory.hpp"
#include "harness/health/readings.hpp"
#include "harness/node/bus.hpp"
#include "harness/node/nvml.hpp"
#include "harness/node/read_gpus.hpp"
#include "harness/node/visibility.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

constexpr const char* kVisibility = "CUDA_VISIBLE_DEVICES";

Finding nothing_to_test(std::string code, std::string message) {
  return {Verdict::error, Action::fix_environment, std::move(code), std::move(message)};
}

std::optional<Finding> gravest_untested(const std::vector<GpuReading>& counted, const Bus& bus) {
  NodeReading node{.bus = bus};
  for (const GpuReading& reading : counted) {
    (reading.answered() ? node.gpus : node.others).push_back(reading);
  }
  std::vector<Finding> findings;
  judge_untested(node, findings);
  return findings.empty() ? std::nullopt : std::optional(*std::ranges::max_element(findings, {}, &Finding::verdict));
}

/// Why a node with no broken GPU has none to test.
Finding no_gpu(const std::vector<GpuReading>& counted, const Bus& bus) {
  if (!counted.empty()) {
    return access_problem(counted.front());
  }
  return nothing_to_test(
      "no-gpu", bus.gpus.empty()
                    ? "No NVIDIA GPU was found"
                    : fmt::format("None of the {} GPUs on the PCI bus is open to this process", bus.gpus.size()));
}

/// The GPUs that the variable's value leaves, or none and a problem.
std::vector<GpuReading> narrowed(const std::vector<GpuReading>& reachable, const std::string& value, Discovery& found) {
  std::vector<GpuReading> visible = visible_gpus(reachable, value);
  if (std::ranges::count_if(visible, &GpuReading::answered) ==
      std::ranges::count_if(reachable, &GpuReading::answered)) {
    return visible;
  }
  // In a narrowed run a broken GPU passes for another job's, so one that the value names, or may name by a UUID that
  // cannot be read, must stop the run here.
  const bool unknown_uuid = visible.size() < split(value, ',').size() && value.find("GPU-") != std::string::npos;
  if (found.broken && (unknown_uuid || !std::ranges::all_of(visible, &GpuReading::answered))) {
    found.problem = found.broken;
    return {};
  }
  if (visible.empty()) {
    found.problem = nothing_to_test(
        "no-gpu", fmt::format("{}='{}' names none of the {} GPUs", kVisibility, value, reachable.size()));
  } else {
    found.partial.push_back(fmt::format("{} leaves {} of {} GPUs", kVisibility, visible.size(), reachable.size()));
  }
  return visible;
}

/// CUDA shows a process one MIG instance at most, and by default the first.
void choose_partition(GpuReading& reading, std::vector<std::string>& partial) {
  if (!reading.partitions || reading.partitions->empty()) {
    return;
  }
  if (reading.gpu.partition.empty()) {
    reading.gpu.partition = reading.partitions->front().uuid;
  }
  partial.push_back(
      fmt::format("only the MIG instance {} of GPU {} is tested", reading.gpu.partition, reading.gpu.pci));
}

}  // namespace

Discovery discover_gpus() {
  const Bus bus = read_bus().value_or(Bus{});
  Discovery found{.gpus_on_bus = static_cast<int>(bus.gpus.size()), .problem = start_nvml()};
  if (found.problem) {
    return found;
  }
  const std::vector<GpuReading> counted = read_gpus(counted_gpus(), {part::identity, part::partitions});
  found.broken = gravest_untested(counted, bus);
  std::vector<GpuReading> chosen = counted;
  std::erase_if(chosen, is_denied);
  const auto withheld = std::max(static_cast<std::size_t>(std::ranges::count(bus.gpus, true, &BusDevice::withheld)),
                                 counted.size() - chosen.size());
  if (std::ranges::none_of(chosen, &GpuReading::answered)) {
    found.problem = found.broken ? found.broken : no_gpu(counted, bus);
    return found;
  }
  // Where the device files have other names, every GPU looks withheld and yet answers.
  if (withheld > 0 && chosen.size() < std::max(bus.gpus.size(), counted.size())) {
    found.partial.push_back(fmt::format("{} of the node's GPUs are kept from this process", withheld));
  }
  if (const auto value = environment_variable(kVisibility)) {
    chosen = narrowed(chosen, *value, found);
  }
  for (GpuReading& reading : chosen) {
    if (reading.answered()) {
      choose_partition(reading, found.partial);
      found.gpus.push_back(reading.gpu);
    }
  }
  return found;
}

}  // namespace assay
