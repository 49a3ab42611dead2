#include "harness/support/pci.hpp"

#include <fmt/compile.h>

#include <charconv>

namespace assay {

std::optional<std::string> take_pci_address(std::string_view& text) {
  std::string_view rest = text;
  const auto take = [&](std::string_view lead, unsigned largest) -> std::optional<unsigned> {
    unsigned number = 0;
    if (!rest.starts_with(lead)) {
      return std::nullopt;
    }
    const auto [end, error] = std::from_chars(rest.data() + lead.size(), rest.data() + rest.size(), number, 16);
    if (error != std::errc() || number > largest) {
      return std::nullopt;
    }
    rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
    return number;
  };
  const auto domain = take("", ~0U);
  const auto bus = take(":", 0xff);
  const auto device = take(":", 0x1f);
  if (!domain || !bus || !device) {
    return std::nullopt;
  }
  const unsigned function = take(".", 7).value_or(0);
  text = rest;
  return fmt::format(FMT_COMPILE("{:04x}:{:02x}:{:02x}.{}"), *domain, *bus, *device, function);
}

}  // namespace assay
