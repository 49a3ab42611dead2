// The stand-in NVML: start-up, handles, identity and events.

#include <fmt/core.h>

#include <algorithm>

#include "tests/selftest/standin/driver/answer.hpp"

using namespace assay::standin;

namespace {

std::vector<std::size_t> places_in_driver(const Scenario& scenario) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < scenario.gpus.size(); ++place) {
    if (scenario.gpus[place].in_driver) {
      places.push_back(place);
    }
  }
  return places;
}

nvmlReturn_t open_handle(std::size_t place, nvmlDevice_t* handle) {
  return answer(handle_of(place), "nvmlDeviceGetHandle", [&](const Gpu&) { *handle = handle_of(place); });
}

std::string uuid_of(const Gpu& gpu, unsigned instance) {
  return instance == 0 ? gpu.uuid : fmt::format("MIG-{:x}{}", instance, gpu.uuid.substr(5));
}

/// As NVML prints it: "00000000:3B:00.0".
std::string long_address(const Gpu& gpu) {
  std::string address = "0000" + gpu.pci;
  std::ranges::transform(address, address.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return address;
}

}  // namespace

/// For each registered GPU, how many of its Xids are old or delivered.
struct nvmlEventSet_st {
  std::map<std::size_t, std::size_t> seen;
};

extern "C" {

nvmlReturn_t nvmlInit_v2() {
  while (load_scenario().nvml_init == kHang) {
    hang_a_moment();
  }
  return static_cast<nvmlReturn_t>(load_scenario().nvml_init);
}

const char* nvmlErrorString(nvmlReturn_t status) {
  switch (status) {
    case NVML_ERROR_NOT_SUPPORTED:
      return "Not Supported";
    case NVML_ERROR_NO_PERMISSION:
      return "Insufficient Permissions";
    case NVML_ERROR_DRIVER_NOT_LOADED:
      return "Driver Not Loaded";
    case NVML_ERROR_FUNCTION_NOT_FOUND:
      return "Function Not Found";
    case NVML_ERROR_GPU_IS_LOST:
      return "GPU is lost";
    default:
      return "Unknown Error";
  }
}

nvmlReturn_t nvmlSystemGetDriverVersion(char* text, unsigned size) {
  return copy_text(load_scenario().driver_version, text, size);
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned* count) {
  *count = static_cast<unsigned>(places_in_driver(load_scenario()).size());
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t* handle) {
  const auto places = places_in_driver(load_scenario());
  return index < places.size() ? open_handle(places[index], handle) : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char* address, nvmlDevice_t* handle) {
  const Scenario scenario = load_scenario();
  for (const std::size_t place : places_in_driver(scenario)) {
    if (scenario.gpus[place].pci == address) {
      return open_handle(place, handle);
    }
  }
  return NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* uuid, nvmlDevice_t* handle) {
  const Scenario scenario = load_scenario();
  for (const std::size_t place : places_in_driver(scenario)) {
    for (unsigned instance = 0; instance <= scenario.gpus[place].mig_instances.value_or(0); ++instance) {
      if (uuid_of(scenario.gpus[place], instance) == uuid) {
        *handle = handle_of(place, instance);
        return NVML_SUCCESS;
      }
    }
  }
  return NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* text, unsigned size) {
  ANSWER(return copy_text(uuid_of(gpu, instance_of(device)), text, size));
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t* info) {
  ANSWER(info->pciDeviceId = gpu.device_id << 16U | 0x10deU;
         return copy_text(long_address(gpu), info->busId, sizeof info->busId));
}
nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* text, unsigned size) {
  ANSWER(return copy_text(gpu.name, text, size));
}
nvmlReturn_t nvmlDeviceGetSerial(nvmlDevice_t device, char* text, unsigned size) {
  ANSWER(return copy_text(gpu.serial, text, size));
}
nvmlReturn_t nvmlDeviceGetVbiosVersion(nvmlDevice_t device, char* text, unsigned size) {
  ANSWER(return copy_text(gpu.vbios, text, size));
}
nvmlReturn_t nvmlDeviceGetInforomImageVersion(nvmlDevice_t device, char* text, unsigned size) {
  ANSWER(return copy_text("G520.0200.00.05", text, size));
}
nvmlReturn_t nvmlDeviceGetBoardPartNumber(nvmlDevice_t device, char* text, unsigned size) {
  ANSWER(return copy_text("692-2G520-0200-000", text, size));
}
nvmlReturn_t nvmlDeviceGetModuleId(nvmlDevice_t device, unsigned* value) { ANSWER(*value = gpu.module); }
nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
  ANSWER(*memory = {.total = gpu.memory_mib << 20U});
}
nvmlReturn_t nvmlDeviceValidateInforom(nvmlDevice_t device) { ANSWER(return NVML_SUCCESS); }

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned* current, unsigned* pending) {
  ANSWER(*current = *pending = gpu.mig_instances ? 1 : 0);
}
nvmlReturn_t nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t device, unsigned* value) { ANSWER(*value = 7); }
nvmlReturn_t nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t device, unsigned index, nvmlDevice_t* handle) {
  ANSWER(*handle = handle_of(place_of(device), index + 1);
         return index < gpu.mig_instances ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND);
}
nvmlReturn_t nvmlDeviceGetGpuInstanceId(nvmlDevice_t device, unsigned* value) { ANSWER(*value = instance_of(device)); }
nvmlReturn_t nvmlDeviceGetComputeInstanceId(nvmlDevice_t device, unsigned* value) { ANSWER(*value = 0); }

nvmlReturn_t nvmlEventSetCreate(nvmlEventSet_t* set) {
  *set = new nvmlEventSet_st;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceRegisterEvents(nvmlDevice_t device, unsigned long long /*types*/, nvmlEventSet_t set) {
  ANSWER(set->seen[place_of(device)] = gpu.xids.size());
}

nvmlReturn_t nvmlEventSetWait_v2(nvmlEventSet_t set, nvmlEventData_t* data, unsigned /*timeout*/) {
  const Scenario scenario = load_scenario();
  for (auto& [place, seen] : set->seen) {
    if (place < scenario.gpus.size() && seen < scenario.gpus[place].xids.size()) {
      *data = {handle_of(place), nvmlEventTypeXidCriticalError,
               static_cast<unsigned>(scenario.gpus[place].xids[seen++])};
      return NVML_SUCCESS;
    }
  }
  return NVML_ERROR_TIMEOUT;
}
}
