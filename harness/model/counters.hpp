#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace assay {

/// A GPU's error counts and flags, by the names below. One that could not be read is absent.
using Counters = std::map<std::string, std::uint64_t>;

inline std::optional<std::uint64_t> value_of(const Counters& counters, const std::string& name) {
  const auto found = counters.find(name);
  return found == counters.end() ? std::nullopt : std::optional(found->second);
}

namespace counter {

// Since the driver was loaded.
inline constexpr const char* kCorrected = "ecc_corrected";
inline constexpr const char* kUncorrected = "ecc_uncorrected";
inline constexpr const char* kPcieReplays = "pcie_replays";
inline constexpr const char* kPcieFatal = "pcie_fatal_errors";
inline constexpr const char* kNvlinkCrc = "nvlink_crc_errors";
inline constexpr const char* kNvlinkReplays = "nvlink_replays";
inline constexpr const char* kNvlinkRecoveries = "nvlink_recoveries";
inline constexpr const char* kNvlinkFailedRecoveries = "nvlink_failed_recoveries";
inline constexpr const char* kSoftwareThermalNs = "software_thermal_slowdown_ns";
inline constexpr const char* kHardwareThermalNs = "hardware_thermal_slowdown_ns";
inline constexpr const char* kPowerBrakeNs = "power_brake_ns";

// Over the board's life.
inline constexpr const char* kCorrectedLifetime = "ecc_corrected_lifetime";
inline constexpr const char* kUncorrectedLifetime = "ecc_uncorrected_lifetime";
inline constexpr const char* kSramUncorrectedLifetime = "sram_uncorrected_lifetime";
inline constexpr const char* kRowsCorrectable = "remapped_rows_correctable";
inline constexpr const char* kRowsUncorrectable = "remapped_rows_uncorrectable";
inline constexpr const char* kPagesSingleBit = "retired_pages_single_bit";
inline constexpr const char* kPagesDoubleBit = "retired_pages_double_bit";

// The state now.
inline constexpr const char* kNvlinksUp = "nvlinks_up";

// Flags.
inline constexpr const char* kRemapPending = "remap_pending";
inline constexpr const char* kRemapFailed = "remap_failed";
inline constexpr const char* kRetirementPending = "retirement_pending";
inline constexpr const char* kRepairPending = "repair_pending";
inline constexpr const char* kSramThreshold = "sram_threshold_exceeded";
inline constexpr const char* kRecoveryAction = "recovery_action";  ///< A `Recovery`.

}  // namespace counter

/// What the driver asks for after a fault, numbered as in NVML and in Xid 154.
enum class Recovery { none, reset, reboot, drain_p2p, drain_and_reset };

}  // namespace assay
