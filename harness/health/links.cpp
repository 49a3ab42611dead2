#include "harness/health/links.hpp"

#include <cmath>

#include "harness/health/inventory.hpp"
#include "harness/health/rules.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// One of the two things that a PCIe link trains to.
struct Dimension {
  std::string_view name;    ///< As in "slot_width" and "pcie-width".
  std::string_view prefix;  ///< Of its value in a message.
  std::optional<int> in_use;
  std::optional<int> possible;  ///< For card and slot together.
  std::optional<int> model;
  std::optional<int> declared;

  /// What the link should train to.
  std::optional<int> agreed() const {
    if (declared) {
      return std::min(*declared, model.value_or(*declared));
    }
    return possible;
  }
};

Dimension width_of(const PcieLink& link, const Profile& profile) {
  const auto model = profile.hardware.pcie_width ? profile.hardware.pcie_width : link.card_width;
  return {"width", "x", link.width, link.max_width, model, profile.platform.slot_width};
}

Dimension generation_of(const PcieLink& link, const Profile& profile) {
  const auto model = profile.hardware.pcie_generation ? profile.hardware.pcie_generation : link.card_generation;
  return {"generation", "generation ", link.generation, link.max_generation, model, profile.platform.slot_generation};
}

/// Whether the link is as good as agreed.
bool judge_training(const Dimension& link, const Findings& findings) {
  const auto reached = link.in_use ? link.in_use : link.possible;
  if (!reached || *reached >= link.agreed().value_or(0)) {
    return true;
  }
  findings.add(Verdict::fail, Action::inspect, fmt::format("pcie-{}", link.name),
               "The PCIe link runs at {0}{1}, where {2} {0}{3}", link.prefix, *reached,
               link.declared ? "the platform declares" : "card and slot can do", *link.agreed());
  return false;
}

void judge_slot(const Dimension& link, const Policy& policy, const Findings& findings) {
  if (judge_training(link, findings) && !link.declared && link.possible && link.possible < link.model) {
    findings.add(policy.warn_or(Verdict::fail), Action::fix_configuration, "pcie-slot",
                 "The slot gives PCIe {0}{1}, and the model can do {0}{2}. If the server is built so, declare it: {3}",
                 link.prefix, *link.possible, *link.model,
                 declaration(fmt::format("slot_{}", link.name), *link.possible));
  }
}

/// With no platform file, how many links should be up on this GPU.
std::size_t implied_nvlinks(const GpuReading& reading, const NodeReading& node, const Policy& policy) {
  if (!on_baseboard(reading.gpu, node)) {
    return 0;  // bridges between cards are optional
  }
  const Nvlinks& links = *reading.nvlinks;
  const std::size_t reported = links.up.size() + links.down.size();
  const auto model = static_cast<std::size_t>(policy.profile.hardware.nvlinks.value_or(0));
  const std::size_t all = reported > 0 ? std::min(reported, model > 0 ? model : reported) : model;
  const std::size_t gpus = node.bus ? node.bus->gpus.size() : node.gpus.size();
  if (gpus <= 1) {
    return links.up.empty() ? 0 : all;  // passed through alone
  }
  if (node.bus && !node.bus->switches.empty()) {
    return std::max<std::size_t>(all, 1);
  }
  // Up to Volta, boards leave links unwired. So does a virtual machine that has a part of a board.
  constexpr std::size_t kVoltaLinks = 6;
  if (gpus >= 4 && reported > kVoltaLinks) {
    return all;
  }
  std::size_t best_sibling = 0;
  for (const GpuReading& sibling : node.gpus) {
    best_sibling = std::max(best_sibling, sibling.nvlinks ? sibling.nvlinks->up.size() : 0);
  }
  return best_sibling;
}

void judge_devices(const std::vector<BusDevice>& devices, std::optional<int> count, std::optional<int> width,
                   std::string_view what, const std::string& code, std::vector<Finding>& findings) {
  if (static_cast<int>(devices.size()) < count.value_or(0)) {
    Findings{findings, ""}.add(Verdict::fail, Action::inspect, code + "-missing",
                               "{} count is {} on the PCI bus, where the platform declares {}", what, devices.size(),
                               *count);
  }
  // Servers have narrower cards for management besides those that the platform counts.
  if (std::ranges::count_if(devices, [&](const BusDevice& device) { return !device.width || device.width >= width; }) >=
      count.value_or(static_cast<int>(devices.size()))) {
    return;
  }
  for (const BusDevice& device : devices) {
    if (device.width && device.width < width) {
      Findings{findings, device.pci}.add(Verdict::fail, Action::inspect, code + "-width",
                                         "{} {} runs at x{}, where the platform declares x{}", what, device.pci,
                                         *device.width, *width);
    }
  }
}

}  // namespace

void judge_host_link(const PcieLink& link, bool under_traffic, const Policy& policy, const Findings& findings) {
  if (link.c2c_links) {
    if (link.c2c_links_up < link.c2c_links) {
      findings.add(Verdict::fail, Action::inspect, "c2c-down", "{} of {} chip-to-chip links are up",
                   link.c2c_links_up.value_or(0), *link.c2c_links);
    }
    return;
  }
  const Dimension width = width_of(link, policy.profile);
  Dimension generation = generation_of(link, policy.profile);
  if (under_traffic) {  // a lesser slot is for health.links to report, once
    judge_training(width, findings);
    judge_training(generation, findings);
    return;
  }
  generation.in_use.reset();
  judge_slot(width, policy, findings);
  judge_slot(generation, policy, findings);
}

void judge_nvlinks(const GpuReading& reading, const NodeReading& node, const Policy& policy, const Findings& findings) {
  if (!reading.nvlinks || !reading.gpu.partition.empty()) {  // MIG takes the links down
    return;
  }
  const auto declared = policy.profile.platform.nvlinks;
  const std::size_t expected = declared ? static_cast<std::size_t>(*declared) : implied_nvlinks(reading, node, policy);
  if (reading.nvlinks->up.size() >= expected) {
    return;
  }
  std::vector<std::string> down;
  for (const int link : reading.nvlinks->down) {
    down.push_back(std::to_string(link));
  }
  findings.add(Verdict::fail, Action::inspect, "nvlink-down", "{} of {} NVLinks are up{}", reading.nvlinks->up.size(),
               expected, down.empty() || reading.nvlinks->up.empty() ? "" : "; down: " + join(down, ", "));
}

void judge_bus_devices(const Bus& bus, const Policy& policy, std::vector<Finding>& findings) {
  const Platform& platform = policy.profile.platform;
  judge_devices(bus.switches, platform.nvswitches, platform.nvswitch_width, "NVSwitch", "nvswitch", findings);
  judge_devices(bus.network_cards, platform.network_cards, platform.network_card_width, "Network card", "network-card",
                findings);
}

double link_share(const std::optional<PcieLink>& link, const Profile& profile) {
  const PcieLink seen = link.value_or(PcieLink{});
  if (seen.c2c_links) {
    return 1;
  }
  const Dimension width = width_of(seen, profile);
  const Dimension generation = generation_of(seen, profile);
  double share = 1;
  if (width.agreed() && width.model) {
    share *= std::min(1.0, static_cast<double>(*width.agreed()) / *width.model);
  }
  if (generation.agreed() && generation.model) {
    share *= std::exp2(std::min(0, *generation.agreed() - *generation.model));
  }
  return share;
}

}  // namespace assay
