#include "harness/support/installation.hpp"

#include <sys/utsname.h>

#include <cstdlib>

namespace assay {

std::string_view suite_version() { return ASSAY_VERSION; }

Path program_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

Path data_folder() { return program_folder().parent_path() / "share" / "gpu-assay"; }

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace assay
