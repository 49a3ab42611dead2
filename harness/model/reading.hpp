#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/counters.hpp"
#include "harness/model/event.hpp"
#include "harness/model/gpu.hpp"
#include "harness/model/unknown.hpp"
#include "harness/model/verdict.hpp"

namespace assay {

/// A GPU's state at one moment. What could not be read is empty.
struct Sample {
  std::optional<double> power_w;
  std::optional<double> power_limit_w;
  std::optional<int> sm_clock_mhz;
  std::optional<int> temperature_c;
  std::optional<int> memory_temperature_c;
  std::optional<int> thermal_margin_c;  ///< Degrees left before the GPU slows down.
  std::optional<std::uint64_t> clock_reasons;
  ASSAY_FIELDS(power_w, power_limit_w, sm_clock_mhz, temperature_c, memory_temperature_c, thermal_margin_c,
               clock_reasons)
};

/// The monitor's record of each second: one sample for each of the plan's GPUs, in the plan's order.
struct Telemetry {
  static constexpr std::string_view record_name = "telemetry";
  double time = 0;
  std::vector<Sample> gpus;
  ASSAY_FIELDS(time, gpus)
};

/// The bits of `Sample::clock_reasons` that mean trouble, and all that NVML defines.
inline constexpr std::uint64_t kHardwareSlowdown = 0x8;
inline constexpr std::uint64_t kSoftwareThermal = 0x20;
inline constexpr std::uint64_t kHardwareThermal = 0x40;
inline constexpr std::uint64_t kPowerBrake = 0x80;
inline constexpr std::uint64_t kKnownClockReasons = 0x7ff;

/// How many of a GPU's samples showed each troubling reason for a lower clock.
struct Slowdowns {
  std::uint64_t samples = 0;
  std::uint64_t hardware = 0;
  std::uint64_t software_thermal = 0;
  std::uint64_t hardware_thermal = 0;
  std::uint64_t power_brake = 0;
  std::uint64_t reasons = 0;  ///< Every bit seen.
  Sample worst;               ///< The last sample that showed such a reason.
  ASSAY_FIELDS(samples, hardware, software_thermal, hardware_thermal, power_brake, reasons, worst)
};

struct PcieLink {
  std::optional<int> generation;
  std::optional<int> width;
  std::optional<int> max_generation;  ///< What card and slot can do together.
  std::optional<int> max_width;
  std::optional<int> card_generation;  ///< What the card alone can do.
  std::optional<int> card_width;
  std::optional<int> c2c_links;  ///< Set when chip-to-chip links carry the host's traffic in place of PCIe.
  std::optional<int> c2c_links_up;
  ASSAY_FIELDS(generation, width, max_generation, max_width, card_generation, card_width, c2c_links, c2c_links_up)
};

/// Link numbers. Both lists are empty for a GPU that has no NVLink.
struct Nvlinks {
  std::vector<int> up;
  std::vector<int> down;
  ASSAY_FIELDS(up, down)
};

struct Configuration {
  std::optional<std::string> inforom;
  std::optional<std::string> part_number;
  std::optional<std::string> chassis_serial;
  std::optional<double> power_limit_w;
  std::optional<double> default_power_limit_w;
  std::optional<bool> ecc;
  std::optional<bool> ecc_after_reboot;
  ASSAY_FIELDS(inforom, part_number, chassis_serial, power_limit_w, default_power_limit_w, ecc, ecc_after_reboot)
};

struct GpuProcess {
  int pid = 0;  ///< As the driver gives it, which may be in another PID namespace.
  std::string name;
  std::optional<std::uint64_t> memory_bytes;
  ASSAY_FIELDS(pid, name, memory_bytes)
};

struct Usage {
  std::vector<GpuProcess> processes;  ///< Other than the suite's own.
  std::optional<int> utilization;
  bool lists_us = false;  ///< The list had a process of the suite's, so its PIDs are those of our namespace.
  ASSAY_FIELDS(processes, utilization, lists_us)
};

/// A MIG instance.
struct Partition {
  std::string uuid;
  int gpu_instance = 0;
  int compute_instance = 0;
  ASSAY_FIELDS(uuid, gpu_instance, compute_instance)
};

enum class FabricState { not_started, in_progress, complete };
constexpr std::array<std::string_view, 3> enum_names(FabricState) { return {"not started", "in progress", "complete"}; }

/// A GPU's registration with the NVLink fabric.
struct Fabric {
  FabricState state = FabricState::not_started;
  std::string failure;  ///< Why a complete registration failed.
  bool degraded = false;
  ASSAY_FIELDS(state, failure, degraded)
};

struct CounterChange {
  std::string counter;
  std::uint64_t before = 0;
  std::uint64_t after = 0;
  ASSAY_FIELDS(counter, before, after)
};

/// What was read from one GPU. A part that is empty was not asked for, or `unknown` says why it could not be read.
struct GpuReading {
  Gpu gpu;  ///< Only the index is sure to be set for a GPU that does not answer.
  std::optional<Configuration> configuration;
  std::optional<Usage> usage;
  std::optional<Fabric> fabric;
  std::optional<std::vector<Partition>> partitions;  ///< Set when MIG is on.
  std::optional<PcieLink> link;
  std::optional<Nvlinks> nvlinks;
  std::optional<Sample> sample;
  std::optional<int> fan_percent;
  std::optional<Slowdowns> slowdowns;
  Counters counters;
  std::vector<CounterChange> changes;
  std::optional<double> changes_seconds;  ///< The time over which counters were compared.
  std::vector<Unknown> unknown;
  ASSAY_FIELDS(gpu, configuration, usage, fabric, partitions, link, nvlinks, sample, fan_percent, slowdowns, counters,
               changes, changes_seconds, unknown)

  bool answered() const {
    return std::ranges::none_of(unknown, [](const Unknown& gap) { return gap.reading == Reading::identity; });
  }
};

struct BusDevice {
  std::string pci;
  std::string pci_device_id;
  std::string driver;
  std::optional<int> width;
  bool withheld = false;  ///< A GPU that is kept from us on purpose: by a container, a cgroup or a virtual machine.
  ASSAY_FIELDS(pci, pci_device_id, driver, width, withheld)
};

/// What sysfs shows, whatever the driver says.
struct Bus {
  std::vector<BusDevice> gpus;
  std::vector<BusDevice> switches;
  std::vector<BusDevice> network_cards;
  ASSAY_FIELDS(gpus, switches, network_cards)
};

struct CudaDevice {
  std::string uuid;
  int sm_count = 0;
  ASSAY_FIELDS(uuid, sm_count)
};

struct CudaView {
  std::string failure;  ///< Which call returned what.
  std::vector<CudaDevice> devices;
  ASSAY_FIELDS(failure, devices)
};

/// Everything that can be read from a node without loading it.
struct NodeReading {
  static constexpr std::string_view record_name = "reading";
  double time = 0;
  std::string boot_id;
  std::optional<std::string> driver_version;
  std::optional<std::string> module_version;  ///< Of the kernel module, which the driver's libraries must match.
  std::optional<std::string> library_version;
  std::optional<std::string> chassis_serial;
  std::optional<Bus> bus;
  std::optional<CudaView> cuda;
  std::vector<GpuReading> gpus;    ///< The GPUs under test.
  std::vector<GpuReading> others;  ///< The rest of those that the driver counts, by identity alone.
  std::vector<Unknown> unknown;
  ASSAY_FIELDS(time, boot_id, driver_version, module_version, library_version, chassis_serial, bus, cuda, gpus, others,
               unknown)
};

/// What a case saw of the node's health: a passive check's readings, or what changed around an active one.
struct HealthEvidence {
  std::optional<PcieLink> link_under_traffic;
  std::vector<Event> events;
  std::optional<NodeReading> node;  ///< A passive check's.
  std::vector<GpuReading> changed;  ///< An active case's: only the GPUs, and the parts, with something to tell.
  ASSAY_FIELDS(link_under_traffic, events, node, changed)
};

}  // namespace assay
