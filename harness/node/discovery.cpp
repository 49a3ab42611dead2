#include "harness/node/discovery.hpp"

#include <fmt/core.h>

#include "harness/health/readings.hpp"
#include "harness/node/bus.hpp"
#include "harness/node/nvml.hpp"
#include "harness/node/read_gpus.hpp"
#include "harness/node/visibility.hpp"
#include "harness/support/installation.hpp"

namespace assay {
namespace {

constexpr const char* kVisibility = "CUDA_VISIBLE_DEVICES";

Finding nothing_to_test(std::string code, std::string message) {
  return {Verdict::error, Action::fix_environment, std::move(code), std::move(message)};
}

/// Why not one of the node's GPUs answers.
Finding no_gpu(const std::vector<GpuReading>& counted, const Bus& bus) {
  const auto offered = std::ranges::find(bus.gpus, false, &BusDevice::withheld);
  const std::string address = bus.gpus.size() == 1 ? bus.gpus.front().pci : "";
  for (const GpuReading& reading : counted) {
    if (auto fault = fault_of(reading)) {
      fault->gpu = reading.gpu.pci.empty() ? address : reading.gpu.pci;
      return *fault;
    }
  }
  if (!counted.empty()) {
    return access_problem(counted.front());
  }
  if (offered != bus.gpus.end() && offered->driver == "nvidia") {
    return absent_from_driver(offered->pci);
  }
  return nothing_to_test(
      "no-gpu", bus.gpus.empty()
                    ? "No NVIDIA GPU was found"
                    : fmt::format("None of the {} GPUs on the PCI bus is open to this process", bus.gpus.size()));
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
  std::vector<GpuReading> chosen = counted;
  std::erase_if(chosen, is_denied);
  const auto withheld = std::max(static_cast<std::size_t>(std::ranges::count(bus.gpus, true, &BusDevice::withheld)),
                                 counted.size() - chosen.size());
  if (std::ranges::none_of(chosen, &GpuReading::answered)) {
    found.problem = no_gpu(counted, bus);
    return found;
  }
  // Where the device files have other names, every GPU looks withheld and yet answers.
  if (withheld > 0 && chosen.size() < std::max(bus.gpus.size(), counted.size())) {
    found.partial.push_back(fmt::format("{} of the node's GPUs are kept from this process", withheld));
  }
  if (const auto value = environment_variable(kVisibility)) {
    const std::size_t reachable = chosen.size();
    chosen = visible_gpus(chosen, *value);
    if (chosen.empty()) {
      found.problem =
          nothing_to_test("no-gpu", fmt::format("{}='{}' names none of the {} GPUs", kVisibility, *value, reachable));
    } else if (std::ranges::none_of(chosen, &GpuReading::answered)) {
      found.problem = no_gpu(chosen, bus);
    } else if (chosen.size() < reachable) {
      found.partial.push_back(fmt::format("{} leaves {} of {} GPUs", kVisibility, chosen.size(), reachable));
    }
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
