#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/support/files.hpp"

namespace assay {

std::string_view suite_version();
/// The folder of the running program. A build and an install have the same layout around it.
Path program_folder();
/// share/gpu-assay beside the program's folder: threshold files, templates and CTest scripts.
Path data_folder();
std::string host_name();
std::optional<std::string> environment_variable(const char* name);

}  // namespace assay
