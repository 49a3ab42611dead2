#include "harness/node/system.hpp"

#include <system_error>

#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"

namespace assay {

Path system_path(const Path& relative) {
  return Path("/") / environment_variable("ASSAY_SYSTEM_ROOT").value_or("") / relative;
}

std::optional<std::string> read_attribute(const Path& file) {
  try {
    std::string text(trimmed(read_file(file)));
    return text.empty() ? std::nullopt : std::optional(std::move(text));
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

std::string boot_id() { return read_attribute(system_path("proc/sys/kernel/random/boot_id")).value_or(""); }

}  // namespace assay
