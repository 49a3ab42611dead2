#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/gpu.hpp"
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

struct PcieLink {
  std::optional<int> generation;
  std::optional<int> width;
  std::optional<int> max_generation;  ///< What card and slot can do together.
  std::optional<int> max_width;
  ASSAY_FIELDS(generation, width, max_generation, max_width)
};

struct GpuReading {
  Gpu gpu;
  ASSAY_FIELDS(gpu)
};

/// Everything that can be read from a node without loading it.
struct NodeReading {
  static constexpr std::string_view record_name = "reading";
  double time = 0;
  std::string boot_id;
  std::optional<std::string> driver_version;
  std::vector<GpuReading> gpus;
  ASSAY_FIELDS(time, boot_id, driver_version, gpus)
};

/// A GPU-related line of the kernel log, or an NVML event.
struct Event {
  static constexpr std::string_view record_name = "event";
  std::optional<double> time;
  std::optional<int> xid;
  std::string pci;
  std::string text;  ///< The raw line.
  ASSAY_FIELDS(time, xid, pci, text)
};

/// What a case saw of the node's health: a passive check's readings, or what changed around an active one.
struct HealthEvidence {
  std::optional<PcieLink> link_under_traffic;
  std::vector<Event> events;
  ASSAY_FIELDS(link_under_traffic, events)
};

}  // namespace assay
