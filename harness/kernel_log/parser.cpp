#include "harness/kernel_log/parser.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "harness/support/pci.hpp"

namespace assay {
namespace {

using Text = std::string_view;
constexpr std::size_t kLongestPrefix = 256;
constexpr std::size_t kLongestText = 1024;  // the kernel's own limit for a record

bool contains(Text text, Text part) { return text.find(part) != Text::npos; }

/// Moves `text` past the first `mark`, if there is one.
bool skip_past(Text& text, Text mark) {
  const std::size_t at = text.find(mark);
  if (at == Text::npos) {
    return false;
  }
  text.remove_prefix(at + mark.size());
  return true;
}

bool skip(Text& text, Text prefix) { return text.starts_with(prefix) && skip_past(text, prefix); }

template <typename Number>
bool take_number(Text& text, Number& number, int base = 10) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc();
}

/// Takes "PCI:0000:18:00 GPU-I:01): 79", which Xid and SXid messages share.
bool take_address_and_code(Text& text, std::string& pci, std::optional<int>& code) {
  skip(text, "PCI:");
  auto address = take_pci_address(text);
  if (!address || !skip_past(text, "):")) {
    return false;
  }
  while (skip(text, " ")) {
  }
  pci = std::move(*address);
  return take_number(text, code.emplace()) && *code >= 0;
}

/// A process can have any name, so its name must not be read as part of the driver's text.
Text after_process_name(Text text) {
  if (text.starts_with(", pid=") && skip_past(text, "name=")) {
    skip_past(text, ", ");
  }
  return text;
}

std::optional<Severity> severity_in(Text text) {
  if (contains(text, "Nonfatal") || contains(text, "Non-fatal") || contains(text, "Non-Fatal")) {
    return Severity::non_fatal;
  }
  return contains(text, "Fatal") ? std::optional(Severity::fatal) : std::nullopt;
}

bool marked_injected(Text text) {
  return contains(text, "injected") || contains(text, "Injected") || contains(text, "INJECTED");
}

std::optional<Event> xid(Text text) {
  Event event{.kind = EventKind::xid};
  if (!take_address_and_code(text, event.pci, event.xid)) {
    return std::nullopt;
  }
  text = after_process_name(text);
  // NVLink 5 messages always hold "i0" or "i1": whether the error was injected.
  const bool nvlink5 = *event.xid >= 144 && *event.xid <= 150;
  event.synthetic = marked_injected(text) || (nvlink5 && contains(text, " i1 "));
  if (nvlink5) {
    event.severity = severity_in(text);
  }
  if (int recovery = 0; *event.xid == 154 && skip_past(text, " to 0x") && take_number(text, recovery, 16)) {
    event.recovery = recovery;
  }
  return event;
}

std::optional<Event> switch_error(Text text) {
  Event event{.kind = EventKind::switch_error};
  if (!take_address_and_code(text, event.pci, event.sxid)) {
    return std::nullopt;
  }
  // Further lines of the same error ("Severity 1 Engine instance", "Data {...}") are no events of their own.
  if (text.starts_with(", Severity ") || text.starts_with(", Data ")) {
    return std::nullopt;
  }
  event.severity = severity_in(text);
  event.synthetic = marked_injected(text);
  return event;
}

/// "pcieport 0000:17:00.0: [AER: ]PCIe Bus Error: severity=Uncorrected (Fatal), ..."
std::optional<Event> bus_error(Text before, Text after) {
  if (before.ends_with("AER: ")) {
    before.remove_suffix(5);
  }
  const std::size_t space = before.rfind(' ', before.size() - 2);
  if (!before.ends_with(": ") || space == Text::npos) {
    return std::nullopt;
  }
  const Text driver = before.substr(0, space);
  Text rest = before.substr(space + 1);
  const auto address = take_pci_address(rest);
  const bool gpu = driver.ends_with("nvidia");
  if (!address || !(gpu || driver.ends_with("pcieport"))) {
    return std::nullopt;
  }
  return Event{
      .pci = gpu ? *address : "",
      .kind = EventKind::bus_error,
      .severity = after.starts_with("Correct") ? Severity::corrected : severity_in(after).value_or(Severity::non_fatal),
      .port = *address};
}

bool starts_with_date(Text text) {
  const auto digit = [&](std::size_t at) { return std::isdigit(static_cast<unsigned char>(text[at])) != 0; };
  return text.size() > 16 &&
         ((digit(0) && digit(3) && text[4] == '-') || (text[3] == ' ' && digit(5) && text[9] == ':'));
}

/// Only the kernel writes facility 0 to /dev/kmsg, and only its lines have the tag "kernel" in syslog and the journal.
bool from_user_space(Text prefix) {
  if (const auto header = parse_kmsg_header(prefix)) {
    return header->facility != 0;
  }
  return starts_with_date(prefix) && contains(prefix, ": ") && !contains(prefix, "kernel");
}

/// rsyslog folds repeats into "message repeated 3 times: [ ... ]".
std::uint64_t repeats(Text prefix) {
  std::uint32_t count = 0;
  return skip_past(prefix, "message repeated ") && take_number(prefix, count) ? std::max(count, 1U) : 1;
}

}  // namespace

std::optional<KmsgHeader> parse_kmsg_header(std::string_view line) {
  KmsgHeader header;
  unsigned priority = 0;
  if (take_number(line, priority) && skip(line, ",") && take_number(line, header.sequence) && skip(line, ",") &&
      take_number(line, header.microseconds) && skip(line, ",") && contains(line, ";")) {
    header.facility = priority >> 3U;
    return header;
  }
  return std::nullopt;
}

std::optional<Event> LogParser::driver_message(std::string_view message) {
  if (Text text = message; skip_past(text, "Xid (")) {
    return xid(text);
  }
  std::optional<std::string> named;
  if (Text text = message; skip_past(text, "The NVIDIA GPU ")) {
    announced_gpu_ = take_pci_address(text).value_or("");
  } else if (skip_past(text, "GPU ")) {
    skip(text, "at ");
    skip(text, "PCI:");
    named = take_pci_address(text);
  }
  if (contains(message, "fallen off the bus")) {
    Event event{.pci = named.value_or(announced_gpu_), .kind = EventKind::bus_loss};
    announced_gpu_.clear();
    return event;
  }
  if (contains(message, "RmInitAdapter failed")) {
    return Event{.pci = named.value_or(""), .kind = EventKind::init_failure};
  }
  return std::nullopt;
}

std::optional<Event> LogParser::parse(std::string_view line) {
  constexpr Text kDriver = "NVRM";  // a coloured dmesg puts an escape before the colon
  constexpr Text kSwitch = "SXid (";
  constexpr Text kBus = "PCIe Bus Error: severity=";
  std::optional<Event> event;
  std::size_t at = line.find(kDriver);
  if (at != Text::npos) {
    event = driver_message(line.substr(at + kDriver.size()));
  } else if (at = line.find(kSwitch); at != Text::npos) {
    event = switch_error(line.substr(at + kSwitch.size()));
  } else if (at = line.find(kBus); at != Text::npos) {
    event = bus_error(line.substr(0, at), line.substr(at + kBus.size()));
  }
  if (event) {
    Text prefix = line.substr(0, at);
    skip(prefix, "\xEF\xBB\xBF");
    event->synthetic = event->synthetic || from_user_space(prefix);
    event->count = repeats(prefix);
    line.remove_prefix(at - std::min(at, kLongestPrefix));
    event->text = line.substr(0, kLongestPrefix + kLongestText);
  }
  return event;
}

}  // namespace assay
