#include "harness/node/nvml.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "harness/node/system.hpp"
#include "harness/support/shared_library.hpp"

namespace assay {
namespace {

constexpr int kArgumentVersionMismatch = 25;

std::atomic<const SharedLibrary*> loaded = nullptr;
thread_local std::atomic<const char*>* announcements = nullptr;

Why why_of(nvmlReturn_t status) {
  switch (static_cast<int>(status)) {
    case NVML_ERROR_NOT_SUPPORTED:
      return Why::not_supported;
    case NVML_ERROR_FUNCTION_NOT_FOUND:
    case kArgumentVersionMismatch:
      return Why::missing_function;
    case NVML_ERROR_NO_PERMISSION:
    case NVML_ERROR_OPERATING_SYSTEM:
      return Why::denied;
    case NVML_ERROR_GPU_IS_LOST:
      return Why::lost;
    case NVML_ERROR_RESET_REQUIRED:
      return Why::reset_required;
    case NVML_ERROR_CORRUPTED_INFOROM:
      return Why::corrupt_inforom;
    case NVML_ERROR_INSUFFICIENT_POWER:
      return Why::no_power;
    default:
      return Why::error;
  }
}

Finding cannot_start(std::string code, std::string message) {
  return {Verdict::error, Action::fix_environment, std::move(code), std::move(message)};
}

Finding init_problem(nvmlReturn_t status) {
  const std::string call = "nvmlInit_v2 returned " + describe(status);
  switch (status) {
    case NVML_ERROR_DRIVER_NOT_LOADED:
      return cannot_start("no-driver", "The NVIDIA driver is not loaded: " + call);
    case NVML_ERROR_LIB_RM_VERSION_MISMATCH:
      return cannot_start(
          "driver-mismatch",
          fmt::format("The kernel module is version {} and the driver's library {}: {}",
                      kernel_module_version().value_or("unknown"), library_file_version().value_or("unknown"), call));
    case NVML_ERROR_NO_PERMISSION:
      return cannot_start("no-access", "This user may not open /dev/nvidiactl: " + call);
    case NVML_ERROR_OPERATING_SYSTEM:
      return cannot_start("no-access", "A cgroup blocks access to the GPUs: " + call);
    default:
      return cannot_start("no-access",
                          "The driver does not respond; a container may have lost its device access: " + call);
  }
}

}  // namespace

std::optional<Finding> start_nvml() {
  try {
    static const auto* const library = new SharedLibrary("libnvidia-ml.so.1");  // a stuck thread may outlive main
    loaded = library;
  } catch (const MissingLibrary& error) {
    return cannot_start("no-driver", fmt::format("No NVIDIA driver is installed: {}", error.what()));
  }
  const nvmlReturn_t status = ASSAY_NVML(nvmlInit_v2)();
  return status == NVML_SUCCESS ? std::nullopt : std::optional(init_problem(status));
}

std::optional<std::string> driver_version() {
  std::array<char, NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE> text{};
  const nvmlReturn_t status = ASSAY_NVML(nvmlSystemGetDriverVersion)(text.data(), unsigned{text.size()});
  return status == NVML_SUCCESS ? std::optional<std::string>(text.data()) : std::nullopt;
}

std::optional<std::string> kernel_module_version() { return read_attribute(system_path("sys/module/nvidia/version")); }

std::optional<std::string> library_file_version() {
  Dl_info symbol{};
  if (dladdr(nvml_address("nvmlInit_v2"), &symbol) == 0) {
    return std::nullopt;
  }
  constexpr std::string_view kStem = "libnvidia-ml.so.";
  std::error_code gone;
  const std::string name = std::filesystem::canonical(symbol.dli_fname, gone).filename();
  const bool versioned = name.starts_with(kStem) && name.find('.', kStem.size()) != std::string::npos;
  return versioned ? std::optional(name.substr(kStem.size())) : std::nullopt;
}

void* nvml_address(const char* name) {
  const SharedLibrary* const library = loaded;
  return library == nullptr ? nullptr : library->find<void>(name);
}

std::string describe(nvmlReturn_t status) {
  auto* const text = reinterpret_cast<decltype(nvmlErrorString)*>(nvml_address("nvmlErrorString"));
  return fmt::format("{} ({})", text == nullptr ? "an error" : text(status), static_cast<int>(status));
}

Unknown unknown_from(Reading reading, std::string_view call, nvmlReturn_t status) {
  return {reading, why_of(status), fmt::format("{} returned {}", call, describe(status))};
}

void announce_calls_to(std::atomic<const char*>* name) { announcements = name; }

void announce_call(const char* name) {
  if (announcements != nullptr) {
    *announcements = name;
  }
}

}  // namespace assay
