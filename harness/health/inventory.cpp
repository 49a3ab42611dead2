#include "harness/health/inventory.hpp"

#include <bit>

#include "harness/health/readings.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// ECC and the driver take up to 7% of the nominal size; a lost memory stack takes an eighth or more.
constexpr double kLeastMemoryShare = 0.9;

Finding absent_from_driver(const std::string& pci) {
  return {Verdict::fail, Action::reboot, "gpu-absent",
          fmt::format("GPU {} is on the PCI bus but the driver does not have it", pci), pci};
}

/// The GPUs on the bus that the driver should have and does not. Display adapters of another model do not count.
std::vector<std::string> unanswered_addresses(const NodeReading& node) {
  std::vector<std::string> addresses;
  for (const BusDevice& device : node.bus.value_or(Bus{}).gpus) {
    const auto here = [&](const GpuReading& reading) { return reading.gpu.pci == device.pci; };
    const auto alike = [&](const GpuReading& reading) { return reading.gpu.pci_device_id == device.pci_device_id; };
    if (!device.withheld && std::ranges::none_of(node.gpus, here) && std::ranges::none_of(node.others, here) &&
        (device.driver == "nvidia" || std::ranges::any_of(node.gpus, alike))) {
      addresses.push_back(device.pci);
    }
  }
  return addresses;
}

/// Baseboards hold 4, 8 or 16 GPUs, and virtual machines are given 1, 2, 4 or 8 of them.
int baseboard_count(const NodeReading& node) {
  if (!node.bus || node.gpus.empty() || !on_baseboard(node.gpus.front().gpu, node)) {
    return 0;
  }
  const auto modules =
      std::ranges::count(node.bus->gpus, node.gpus.front().gpu.pci_device_id, &BusDevice::pci_device_id);
  const int by_switches = node.bus->switches.size() >= 12 ? 16 : 8;
  // A host that passes its GPUs on keeps the switches, and one virtual machine may be given them with a lone GPU.
  const bool whole_board = node.bus->switches.size() >= 4 && modules > 1;
  return std::max(static_cast<int>(std::bit_ceil(static_cast<unsigned>(modules))), whole_board ? by_switches : 0);
}

void judge_expected(const NodeReading& node, const Policy& policy, const Findings& findings) {
  const int counted = static_cast<int>(node.gpus.size() + node.others.size());
  const int present = std::max(counted, node.bus ? static_cast<int>(node.bus->gpus.size()) : 0);
  const auto stated = policy.plan.expect_gpus ? policy.plan.expect_gpus : policy.profile.platform.gpu_count;
  const auto missing = [&](int expected, std::string_view source) {
    if (present < expected) {
      findings.add(Verdict::fail, Action::inspect, "gpu-missing", "{} missing: the node has {} GPUs, and {} {}{}",
                   expected - present == 1 ? "One GPU is" : fmt::format("{} GPUs are", expected - present), present,
                   source, expected, stated ? "" : fmt::format(". If that is right, pass --expect-gpus {}", present));
    }
    return present < expected;
  };
  if (!stated) {
    if (!missing(baseboard_count(node), "its baseboard holds")) {
      missing(policy.plan.last_run_gpus.value_or(0), "its last run saw");
    }
  } else if (!missing(*stated, "should have") && static_cast<int>(node.gpus.size()) > *stated) {
    findings.add(policy.warn_or(Verdict::error), Action::fix_configuration, "gpu-count",
                 "The node has {} GPUs, and only {} are expected", present, *stated);
  } else if (present >= *stated && policy.strict() && static_cast<int>(node.gpus.size()) < *stated &&
             is_narrowed(node)) {
    findings.add(Verdict::error, Action::fix_environment, "gpu-count",
                 "Only {} of the {} expected GPUs are under test, so the node cannot be accepted", node.gpus.size(),
                 *stated);
  }
  findings.add(Verdict::pass, Action::none, "gpus-found",
               "GPUs found: {} on the PCI bus, {} in the driver, {} under test",
               node.bus ? std::to_string(node.bus->gpus.size()) : "an unknown number", counted, node.gpus.size());
}

const CudaDevice* cuda_device(const Gpu& gpu, const NodeReading& node) {
  // CUDA gives a MIG instance's UUID, so only what follows "GPU-" or "MIG-" is compared.
  const std::string_view name = gpu.partition.empty() ? gpu.uuid : gpu.partition;
  const auto found = std::ranges::find_if(
      node.cuda->devices, [&](const CudaDevice& device) { return name.ends_with(device.uuid.substr(3)); });
  return found == node.cuda->devices.end() ? nullptr : &*found;
}

void judge_cuda(const NodeReading& node, std::vector<Finding>& findings) {
  if (!node.cuda->failure.empty()) {
    const auto waiting =
        std::ranges::find_if(node.gpus, [](const GpuReading& reading) { return reading.fabric.has_value(); });
    Findings{findings, ""}.add(
        Verdict::error, Action::fix_environment, "cuda", "CUDA does not start: {}{}", node.cuda->failure,
        waiting == node.gpus.end() ? ""
                                   : fmt::format("; the fabric registration is {}", name_of(waiting->fabric->state)));
    return;
  }
  // With a MIG instance among the visible devices, CUDA shows that one alone.
  const bool partitioned =
      std::ranges::any_of(node.gpus, [](const GpuReading& reading) { return reading.partitions.has_value(); });
  for (const GpuReading& reading : node.gpus) {
    if (!partitioned && reading.answered() && cuda_device(reading.gpu, node) == nullptr) {
      Findings{findings, reading.gpu.uuid}.add(Verdict::error, Action::fix_environment, "cuda",
                                               "The driver has the GPU, but CUDA does not list it");
    }
  }
}

void judge_power_limit(const Configuration& set, const Policy& policy, const Findings& findings) {
  const auto declared = policy.profile.platform.power_cap_w;
  const auto agreed = declared ? declared : policy.profile.hardware.power_limit_w;
  if (!agreed || !set.power_limit_w || *set.power_limit_w > *agreed - 1) {
    return;
  }
  // Some models are also built with a lower limit, which is then the board's default.
  const bool as_built = !declared && set.default_power_limit_w == set.power_limit_w;
  findings.add(
      as_built ? policy.warn_or(Verdict::fail) : Verdict::fail, Action::fix_configuration, "power-limit",
      "The power limit is {:.0f} W, not {} W{}", *set.power_limit_w, *agreed,
      declared ? ""
               : ". If that is meant, declare it: " + declaration("power_cap_w", static_cast<int>(*set.power_limit_w)));
}

void judge_ecc_mode(const Configuration& set, const Policy& policy, const Findings& findings) {
  const auto agreed = policy.profile.hardware.ecc;
  const bool wanted = agreed.value_or(true);
  const bool wrong_now = set.ecc == !wanted;
  if (wrong_now || set.ecc_after_reboot == !wanted) {
    findings.add(agreed ? Verdict::fail : Verdict::pass, agreed ? Action::fix_configuration : Action::none, "ecc-mode",
                 "ECC {} {}{}", wrong_now ? "is" : "after the next reboot will be", wanted ? "off" : "on",
                 agreed ? ", against the agreed mode" : "");
  }
}

}  // namespace

bool on_baseboard(const Gpu& gpu, const NodeReading& node) {
  return gpu.module > 0 || gpu.name.find("SXM") != std::string::npos || (node.bus && !node.bus->switches.empty());
}

bool is_narrowed(const NodeReading& node) {
  const auto withheld = [&](const BusDevice& device) {
    return device.withheld &&
           std::ranges::none_of(node.gpus, [&](const GpuReading& tested) { return tested.gpu.pci == device.pci; });
  };
  return std::ranges::any_of(node.others,
                             [](const GpuReading& other) { return other.answered() || is_denied(other); }) ||
         (node.bus && std::ranges::any_of(node.bus->gpus, withheld));
}

std::string declaration(std::string_view key, int value) {
  return fmt::format(R"({{"schema_version": 1, "platform": {{"{}": {}}}}} in a --thresholds file)", key, value);
}

/// NVML gives no address for a GPU that it cannot open, but it lists GPUs in the order of the bus.
void judge_untested(const NodeReading& node, std::vector<Finding>& findings) {
  std::vector<std::string> addresses = unanswered_addresses(node);
  const auto unplaced = [](const GpuReading& other) { return other.gpu.pci.empty() && !is_denied(other); };
  const bool pairs_up = std::ranges::count_if(node.others, unplaced) == std::ssize(addresses);
  for (GpuReading other : node.others) {
    if (other.answered() || is_denied(other)) {
      continue;
    }
    if (pairs_up && unplaced(other)) {
      other.gpu.pci = addresses.front();
      addresses.erase(addresses.begin());
    }
    other.gpu.uuid.clear();  // the plan does not have it, so the reports know it by its address
    Finding& finding = findings.emplace_back(fault_of(other).value_or(access_problem(other)));
    finding.location = fmt::format("index {}", other.gpu.index);
  }
  const auto withheld = node.bus ? std::ranges::count(node.bus->gpus, true, &BusDevice::withheld) : 0;
  // Where NVML denies more GPUs than sysfs can account for, there is no telling which address is whose.
  if (std::ssize(addresses) > std::ranges::count_if(node.others, is_denied) - withheld) {
    std::ranges::transform(addresses, std::back_inserter(findings), absent_from_driver);
  }
}

void judge_counts(const NodeReading& node, const Policy& policy, std::vector<Finding>& findings) {
  judge_untested(node, findings);
  judge_expected(node, policy, {findings, ""});
  judge_cuda(node, findings);
}

void judge_configuration(const GpuReading& reading, const NodeReading& node, const Policy& policy,
                         const Findings& findings) {
  if (!reading.configuration) {
    return;
  }
  const Hardware& agreed = policy.profile.hardware;
  const Gpu& gpu = reading.gpu;
  const CudaDevice* const cuda = node.cuda && gpu.partition.empty() ? cuda_device(gpu, node) : nullptr;
  if (cuda != nullptr && agreed.sm_count && cuda->sm_count != agreed.sm_count) {
    findings.add(cuda->sm_count < agreed.sm_count ? Verdict::fail : Verdict::warn, Action::inspect, "sm-count",
                 "The GPU has {} SMs, not {}", cuda->sm_count, *agreed.sm_count);
  }
  if (gpu.memory_bytes &&
      static_cast<double>(*gpu.memory_bytes >> 20U) < kLeastMemoryShare * agreed.memory_mib.value_or(0)) {
    findings.add(Verdict::fail, Action::inspect, "memory-size", "The GPU has {} MiB of memory, not {}",
                 *gpu.memory_bytes >> 20U, *agreed.memory_mib);
  }
  const auto version = [&](std::string_view what, const std::optional<std::string>& found,
                           const std::optional<std::string>& wanted) {
    if (wanted && (!found || lower_case(*found) != lower_case(*wanted))) {
      findings.add(found ? Verdict::fail : Verdict::error, Action::fix_configuration, "firmware",
                   "The {} version is {}, not {}", what, found.value_or("unknown"), *wanted);
    }
  };
  version("VBIOS", gpu.vbios, agreed.vbios);
  version("InfoROM", reading.configuration->inforom, agreed.inforom);
  version("driver", node.driver_version, agreed.driver);
  judge_power_limit(*reading.configuration, policy, findings);
  judge_ecc_mode(*reading.configuration, policy, findings);
}

}  // namespace assay
