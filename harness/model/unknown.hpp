#pragma once

#include <string>

#include "harness/support/reflect.hpp"

namespace assay {

/// The things that are read from a node. A threshold file's `waivers` use these names.
enum class Reading {
  identity,
  serial,
  firmware,
  position,
  memory_size,
  inforom,
  power,
  power_limit,
  ecc_mode,
  ecc_counts,
  remapped_rows,
  retired_pages,
  sram_status,
  repairs,
  pcie_link,
  pcie_errors,
  nvlink,
  nvlink_errors,
  c2c,
  fabric,
  mig,
  processes,
  utilization,
  temperature,
  memory_temperature,
  thermal_margin,
  fan,
  clock,
  clock_reasons,
  slowdown_time,
  recovery_action,
  kernel_log,
  pci_bus,
};
constexpr std::array<std::string_view, 33> enum_names(Reading) {
  return {"identity",
          "serial",
          "firmware",
          "position",
          "memory_size",
          "inforom",
          "power",
          "power_limit",
          "ecc_mode",
          "ecc_counts",
          "remapped_rows",
          "retired_pages",
          "sram_status",
          "repairs",
          "pcie_link",
          "pcie_errors",
          "nvlink",
          "nvlink_errors",
          "c2c",
          "fabric",
          "mig",
          "processes",
          "utilization",
          "temperature",
          "memory_temperature",
          "thermal_margin",
          "fan",
          "clock",
          "clock_reasons",
          "slowdown_time",
          "recovery_action",
          "kernel_log",
          "pci_bus"};
}

/// Why a reading could not be taken. From `lost` on, the reason is itself evidence against the GPU.
enum class Why {
  not_supported,
  missing_function,
  denied,
  error,
  lost,
  no_answer,
  reset_required,
  corrupt_inforom,
  no_power
};
constexpr std::array<std::string_view, 9> enum_names(Why) {
  return {"not supported",   "missing function",  "denied", "error", "lost", "no answer", "reset required",
          "corrupt InfoROM", "insufficient power"};
}
constexpr bool is_fault(Why why) { return why >= Why::lost; }

struct Unknown {
  Reading reading = Reading::identity;
  Why why = Why::error;
  std::string detail;  ///< Which call returned what.
  ASSAY_FIELDS(reading, why, detail)
};

}  // namespace assay
