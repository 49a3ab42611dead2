// The stand-in libcuda.so.1. It lists devices and has no call that could make a context.

#include <cuda.h>

#include <algorithm>
#include <cstdlib>

#include "tests/selftest/standin/scenario.hpp"

using namespace assay::standin;

namespace {

std::vector<Gpu> devices() {
  Scenario scenario = load_scenario();
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  // The suite names GPUs to CUDA only by their UUIDs.
  const bool by_uuid = visible != nullptr && std::string_view(visible).starts_with("GPU-");
  std::erase_if(scenario.gpus, [&](const Gpu& gpu) {
    return !gpu.in_driver || !gpu.in_cuda || gpu.failures.contains("*") ||
           (by_uuid && std::string_view(visible).find(gpu.uuid) == std::string_view::npos);
  });
  if (scenario.cuda_reversed) {
    std::ranges::reverse(scenario.gpus);
  }
  return scenario.gpus;
}

}  // namespace

extern "C" {

CUresult cuInit(unsigned /*flags*/) { return static_cast<CUresult>(load_scenario().cuda_init); }

CUresult cuGetErrorName(CUresult status, const char** name) {
  *name = status == CUDA_ERROR_SYSTEM_NOT_READY ? "CUDA_ERROR_SYSTEM_NOT_READY" : "CUDA_ERROR_UNKNOWN";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = static_cast<int>(devices().size());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  std::string digits = devices().at(device).uuid.substr(3);
  std::erase(digits, '-');
  for (std::size_t at = 0; at < sizeof uuid->bytes; ++at) {
    uuid->bytes[at] = static_cast<char>(std::stoi(digits.substr(2 * at, 2), nullptr, 16));
  }
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  *value = devices().at(device).sm_count;
  return attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
}
