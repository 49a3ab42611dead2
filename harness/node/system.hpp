#pragma once

#include <optional>
#include <string>

#include "harness/support/files.hpp"

namespace assay {

/// Where a file of /sys, /proc/driver or /dev is. ASSAY_SYSTEM_ROOT moves them, as for a container that has the
/// host's tree mounted elsewhere.
Path system_path(const Path& relative);

/// The trimmed text of a sysfs or procfs file. Nothing when it is absent, empty or cannot be read.
std::optional<std::string> read_attribute(const Path& file);

std::string boot_id();

}  // namespace assay
