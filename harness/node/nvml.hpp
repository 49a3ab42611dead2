#pragma once

#include <nvml.h>

#include <atomic>
#include <optional>
#include <string>

#include "harness/model/reading.hpp"

// Later headers deprecate calls that older drivers have no replacement for. A call that is gone reads as unknown.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace assay {

/// Loads and initialises NVML, or says why it cannot. Repeating it is cheap. NVML is never shut down, which also
/// keeps the driver, and so its error counts, loaded.
std::optional<Finding> start_nvml();

std::optional<std::string> driver_version();
std::optional<std::string> kernel_module_version();
/// From the name of the file that the loader found, as NVML itself will not say when the two differ.
std::optional<std::string> library_file_version();

/// Null before `start_nvml`, and when this version of NVML lacks the function.
void* nvml_address(const char* name);

/// "Not Supported (3)"
std::string describe(nvmlReturn_t status);
Unknown unknown_from(Reading reading, std::string_view call, nvmlReturn_t status);

/// Where this thread's calls announce themselves, so that one that never returns can be named.
void announce_calls_to(std::atomic<const char*>* name);
void announce_call(const char* name);

template <typename Signature>
struct NvmlFunction {
  const char* name;

  template <typename... Args>
  nvmlReturn_t operator()(Args... args) const {
    auto* const function = reinterpret_cast<Signature*>(nvml_address(name));
    announce_call(name);
    return function == nullptr ? NVML_ERROR_FUNCTION_NOT_FOUND : function(args...);
  }
};

}  // namespace assay

/// The library's function with the type that its header declares. Name the version: "nvmlInit_v2".
#define ASSAY_NVML(function) (::assay::NvmlFunction<decltype(function)>{#function})
