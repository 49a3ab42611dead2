#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harness/support/reflect.hpp"

namespace assay {

/// `log_gap` stands for records that the kernel overwrote before they were read.
enum class EventKind { xid, switch_error, bus_loss, init_failure, bus_error, log_gap };
constexpr std::array<std::string_view, 6> enum_names(EventKind) {
  return {"xid", "sxid", "bus-loss", "init-failure", "bus-error", "log-gap"};
}

enum class Severity { corrected, non_fatal, fatal };
constexpr std::array<std::string_view, 3> enum_names(Severity) { return {"corrected", "non-fatal", "fatal"}; }

/// A GPU-related line of the kernel log, or an NVML event, with its repeats.
struct Event {
  static constexpr std::string_view record_name = "event";
  std::optional<double> time;
  std::optional<int> xid;
  std::string pci;   ///< Of the GPU or the switch. Empty for a bus error on a port with no known GPU behind it.
  std::string text;  ///< The raw line.
  EventKind kind = EventKind::xid;
  std::optional<int> sxid;
  std::optional<Severity> severity;
  std::optional<int> recovery;  ///< The `Recovery` that Xid 154 names.
  std::string port;             ///< The address that a bus error names.
  std::uint64_t count = 1;
  bool synthetic = false;  ///< Marked as injected, or written by user space.
  bool earlier = false;    ///< From before the time that the run judges.
  ASSAY_FIELDS(time, xid, pci, text, kind, sxid, severity, recovery, port, count, synthetic, earlier)
};

}  // namespace assay
