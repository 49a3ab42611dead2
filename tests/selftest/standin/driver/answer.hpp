#pragma once

#include <nvml.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include "tests/selftest/standin/scenario.hpp"

namespace assay::standin {

/// A handle holds the GPU's place in the scenario, and a MIG instance's number counted from 1.
inline nvmlDevice_t handle_of(std::size_t place, unsigned instance = 0) {
  return reinterpret_cast<nvmlDevice_t>((place + 1) << 8U | instance);  // NOLINT(performance-no-int-to-ptr)
}
inline std::size_t place_of(nvmlDevice_t handle) { return (reinterpret_cast<std::uintptr_t>(handle) >> 8U) - 1; }
inline unsigned instance_of(nvmlDevice_t handle) { return reinterpret_cast<std::uintptr_t>(handle) & 0xffU; }

inline void hang_a_moment() { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }

inline int failure_of(const Gpu& gpu, const std::string& call) {
  const auto found = gpu.failures.contains(call) ? gpu.failures.find(call) : gpu.failures.find("*");
  return found == gpu.failures.end() ? 0 : found->second;
}

/// Fails as the scenario says, or else lets `give` answer. `give` may return a status.
template <typename Give>
nvmlReturn_t answer(nvmlDevice_t handle, const char* call, const Give& give) {
  for (;; hang_a_moment()) {
    const Scenario scenario = load_scenario();
    if (place_of(handle) >= scenario.gpus.size()) {
      return NVML_ERROR_GPU_IS_LOST;
    }
    const Gpu& gpu = scenario.gpus[place_of(handle)];
    if (const int failure = failure_of(gpu, call); failure > 0) {
      return static_cast<nvmlReturn_t>(failure);
    } else if (failure == kHang) {  // NOLINT(readability-else-after-return)
      continue;
    }
    if constexpr (std::is_void_v<decltype(give(gpu))>) {
      give(gpu);
      return NVML_SUCCESS;
    } else {
      return give(gpu);
    }
  }
}

inline nvmlReturn_t copy_text(const std::string& text, char* buffer, unsigned size) {
  std::snprintf(buffer, size, "%s", text.c_str());
  return text.size() < size ? NVML_SUCCESS : NVML_ERROR_INSUFFICIENT_SIZE;
}

inline nvmlReturn_t supported_if(bool supported) { return supported ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED; }

}  // namespace assay::standin

/// The body of a function whose first parameter is `device`. The statements see the scenario's `gpu`.
#define ANSWER(...)                                 \
  return ::assay::standin::answer(device, __func__, \
                                  [&]([[maybe_unused]] const ::assay::standin::Gpu& gpu) { __VA_ARGS__; })
