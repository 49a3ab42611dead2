#include "harness/node/bus.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "harness/node/system.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNvidia = "0x10de";
constexpr int kWidestLink = 16;

Path devices_folder() { return system_path("sys/bus/pci/devices"); }

Path real_folder(const std::string& pci) {
  std::error_code absent;
  return fs::canonical(devices_folder() / pci, absent);
}

/// Virtual and absent links read as 0, 32, 63 or 255.
std::optional<int> read_width(const Path& file) {
  const long width = std::strtol(read_attribute(file).value_or("").c_str(), nullptr, 10);
  return width >= 1 && width <= kWidestLink ? std::optional(static_cast<int>(width)) : std::nullopt;
}

/// The value in a "Name: value" line of the driver's description of a GPU.
std::string described(const std::string& information, std::string_view name) {
  for (const std::string& line : split(information, '\n')) {
    if (line.starts_with(name)) {
      return std::string(trimmed(std::string_view(line).substr(name.size())));
    }
  }
  return {};
}

/// A container is not shown the description or the device file of a GPU that it was not given, and a cgroup denies
/// access to that file. A GPU that the driver failed to start has both.
bool is_withheld(const BusDevice& gpu) {
  if (gpu.driver != "nvidia") {
    return gpu.driver == "vfio-pci" || gpu.driver == "pci-stub";
  }
  const auto information = read_attribute(system_path("proc/driver/nvidia/gpus") / gpu.pci / "information");
  return !information || described(*information, "GPU Excluded:") == "Yes" ||
         access(system_path("dev/nvidia" + described(*information, "Device Minor:")).c_str(), R_OK | W_OK) != 0;
}

BusDevice read_device(const Path& folder) {
  std::error_code unbound;
  return {.pci = folder.filename(),
          .pci_device_id = read_attribute(folder / "device").value_or(""),
          .driver = fs::read_symlink(folder / "driver", unbound).filename()};
}

/// For GPUs the width comes from NVML.
BusDevice with_width(const Path& folder) {
  BusDevice device = read_device(folder);
  device.width = read_width(folder / "current_link_width");
  return device;
}

void add_device(const Path& folder, Bus& bus) {
  const std::string vendor = read_attribute(folder / "vendor").value_or("");
  const bool first_function = folder.extension() == ".0" && !fs::exists(folder / "physfn");
  if ((vendor != kNvidia && vendor != "0x15b3") || !first_function) {
    return;
  }
  const std::string kind = read_attribute(folder / "class").value_or("");
  if (vendor == kNvidia && kind.starts_with("0x03")) {
    BusDevice& gpu = bus.gpus.emplace_back(read_device(folder));
    gpu.withheld = is_withheld(gpu);
  } else if (vendor == kNvidia && kind.starts_with("0x0680")) {
    bus.switches.push_back(with_width(folder));
  } else if (kind.starts_with("0x02")) {
    bus.network_cards.push_back(with_width(folder));
  }
}

/// A hypervisor's ports claim whatever width they like. These are QEMU's, VMware's and Amazon's vendor ids.
bool is_virtual_port(const Path& folder) {
  const std::string vendor = read_attribute(folder / "vendor").value_or("");
  return vendor == "0x1b36" || vendor == "0x15ad" || vendor == "0x1d0f";
}

}  // namespace

std::optional<Bus> read_bus() {
  std::error_code absent;
  std::vector<Path> folders(fs::directory_iterator(devices_folder(), absent), {});
  if (folders.empty()) {
    return std::nullopt;
  }
  std::ranges::sort(folders);
  Bus bus;
  for (const Path& folder : folders) {
    add_device(folder, bus);
  }
  return bus;
}

void add_bus_facts(const std::string& pci, PcieLink& link) {
  const Path card = real_folder(pci);
  if (card.empty()) {
    return;
  }
  link.card_width = read_width(card / "max_link_width");
  const auto slot_width = read_width(card.parent_path() / "max_link_width");
  // NVML can give the width that the link trained to as its maximum, and so hide lanes that did not come up.
  if (link.card_width && slot_width && !is_virtual_port(card.parent_path())) {
    link.max_width = std::max(link.max_width.value_or(0), std::min(*link.card_width, *slot_width));
  }
}

bool is_upstream(const std::string& port, const std::string& pci) {
  const Path way = real_folder(pci).parent_path();
  return std::find(way.begin(), way.end(), port) != way.end();
}

}  // namespace assay
