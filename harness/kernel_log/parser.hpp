#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/model/event.hpp"

namespace assay {

/// The head of a /dev/kmsg record: "priority,sequence,microseconds,flag;".
struct KmsgHeader {
  unsigned facility = 0;
  std::uint64_t sequence = 0;
  std::uint64_t microseconds = 0;
};
std::optional<KmsgHeader> parse_kmsg_header(std::string_view line);

/// Finds the GPU events in a kernel log, whichever of dmesg, journalctl, syslog or /dev/kmsg wrote its prefixes.
class LogParser {
 public:
  /// Takes the log's lines in order, as one message spans three of them. The event has no time.
  std::optional<Event> parse(std::string_view line);

 private:
  std::optional<Event> driver_message(std::string_view message);

  std::string announced_gpu_;  ///< Named by the first line of a message that may end in "fallen off the bus".
};

}  // namespace assay
