#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace assay {

/// Removes a PCI address from the front of `text` and returns it as sysfs spells it: "0000:18:00.0". It takes the
/// kernel log's form, which has no function, and NVML's, which is upper case with a long domain.
std::optional<std::string> take_pci_address(std::string_view& text);

}  // namespace assay
