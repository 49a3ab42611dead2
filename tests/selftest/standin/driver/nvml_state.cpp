// The stand-in NVML: sensors, links and counters.

#include <algorithm>
#include <atomic>
#include <span>

#include "harness/node/nvml_recent.hpp"
#include "tests/selftest/standin/driver/answer.hpp"

using namespace assay::standin;

namespace {

constexpr unsigned kRecoveryAction = 230;
constexpr unsigned kHardwareThermalTime = 270;

/// The fields that read 0 on a healthy H100.
constexpr auto kZeroFields = std::to_array<unsigned>(
    {NVML_FI_DEV_ECC_SBE_VOL_TOTAL, NVML_FI_DEV_ECC_DBE_VOL_TOTAL, NVML_FI_DEV_ECC_SBE_AGG_TOTAL,
     NVML_FI_DEV_ECC_DBE_AGG_TOTAL, NVML_FI_DEV_PCIE_REPLAY_COUNTER, NVML_FI_DEV_PCIE_COUNT_FATAL_ERROR,
     NVML_FI_DEV_NVLINK_ERROR_DL_REPLAY, NVML_FI_DEV_NVLINK_ERROR_DL_RECOVERY, NVML_FI_DEV_NVLINK_ERROR_DL_CRC,
     kRecoveryAction, kHardwareThermalTime - 1, kHardwareThermalTime, kHardwareThermalTime + 1});

void give_field(const Gpu& gpu, nvmlFieldValue_t& field) {
  const auto set = gpu.field_values.find(field.fieldId);
  const bool known = set != gpu.field_values.end() || std::ranges::count(kZeroFields, field.fieldId) > 0;
  const int failure = failure_of(gpu, "field " + std::to_string(field.fieldId));
  field.nvmlReturn = failure != 0 ? static_cast<nvmlReturn_t>(failure) : supported_if(known);
  field.valueType = NVML_VALUE_TYPE_UNSIGNED_LONG_LONG;
  field.value.ullVal = set == gpu.field_values.end() ? 0 : set->second;
  if (field.fieldId == NVML_FI_DEV_C2C_LINK_GET_STATUS) {  // the scenario gives the number of links that are up
    field.value.ullVal = field.scopeId < field.value.ullVal ? 1 : 0;
  } else if (field.scopeId != 0) {  // a count belongs to the first link
    field.value.ullVal = 0;
  }
}

nvmlReturn_t give_nvlink(const Gpu& gpu, unsigned link, nvmlEnableState_t* state) {
  *state = std::ranges::count(gpu.nvlinks_down, link) > 0 ? NVML_FEATURE_DISABLED : NVML_FEATURE_ENABLED;
  return link >= 18 ? NVML_ERROR_INVALID_ARGUMENT : supported_if(link < gpu.nvlinks);
}

/// Under MIG they are all in the second instance.
void give_processes(const Gpu& gpu, unsigned instance, unsigned* count, nvmlProcessInfo_t* infos) {
  *count = instance == 0 || instance == 2 ? std::min(*count, static_cast<unsigned>(gpu.processes.size())) : 0;
  for (unsigned index = 0; index < *count; ++index) {
    infos[index] = {.pid = gpu.processes[index].pid, .usedGpuMemory = gpu.processes[index].bytes};
  }
}

unsigned utilization(const Gpu& gpu) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return now.count() < gpu.loaded_until ? 100 : gpu.utilization;
}

std::uint64_t clock_reasons(const Gpu& gpu) {
  static std::atomic_flag shown;
  return gpu.clock_reasons | (gpu.first_clock_reasons != 0 && !shown.test_and_set() ? gpu.first_clock_reasons : 0);
}

nvmlEnableState_t enabled(bool on) { return on ? NVML_FEATURE_ENABLED : NVML_FEATURE_DISABLED; }

}  // namespace

extern "C" {

nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t device, unsigned* value) {
  ANSWER(*value = gpu.power_limit_w * 1000);
}
nvmlReturn_t nvmlDeviceGetPowerManagementDefaultLimit(nvmlDevice_t device, unsigned* value) {
  ANSWER(*value = gpu.default_power_limit_w * 1000);
}
nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned* value) { ANSWER(*value = gpu.power_w * 1000); }
nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t /*type*/, unsigned* value) {
  ANSWER(*value = 1980);
}
nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t /*sensor*/, unsigned* value) {
  ANSWER(*value = gpu.temperature);
}
nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device, nvmlTemperatureThresholds_t /*type*/,
                                               unsigned* value) {
  ANSWER(*value = 87);
}
nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device, unsigned long long* reasons) {
  ANSWER(*reasons = clock_reasons(gpu));
}
nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned* /*value*/) {
  ANSWER(return NVML_ERROR_NOT_SUPPORTED);
}

nvmlReturn_t nvmlDeviceGetCurrPcieLinkGeneration(nvmlDevice_t device, unsigned* value) {
  ANSWER(*value = gpu.generation);
}
nvmlReturn_t nvmlDeviceGetCurrPcieLinkWidth(nvmlDevice_t device, unsigned* value) { ANSWER(*value = gpu.width); }
nvmlReturn_t nvmlDeviceGetMaxPcieLinkGeneration(nvmlDevice_t device, unsigned* value) {
  ANSWER(*value = gpu.max_generation);
}
nvmlReturn_t nvmlDeviceGetMaxPcieLinkWidth(nvmlDevice_t device, unsigned* value) { ANSWER(*value = gpu.max_width); }
nvmlReturn_t nvmlDeviceGetGpuMaxPcieLinkGeneration(nvmlDevice_t device, unsigned* value) { ANSWER(*value = 5); }
nvmlReturn_t nvmlDeviceGetNvLinkState(nvmlDevice_t device, unsigned link, nvmlEnableState_t* state) {
  ANSWER(return give_nvlink(gpu, link, state));
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned* count, nvmlProcessInfo_t* infos) {
  ANSWER(give_processes(gpu, instance_of(device), count, infos));
}
nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t* rates) {
  ANSWER(rates->gpu = utilization(gpu); return supported_if(!gpu.mig_instances));
}

nvmlReturn_t nvmlDeviceGetEccMode(nvmlDevice_t device, nvmlEnableState_t* current, nvmlEnableState_t* pending) {
  ANSWER(*current = enabled(gpu.ecc); *pending = enabled(gpu.ecc_after_reboot));
}
nvmlReturn_t nvmlDeviceGetRemappedRows(nvmlDevice_t device, unsigned* correctable, unsigned* uncorrectable,
                                       unsigned* pending, unsigned* failed) {
  ANSWER(*correctable = 0; *uncorrectable = gpu.remapped_rows; *pending = enabled(gpu.remap_pending);
         *failed = enabled(gpu.remap_failed); return supported_if(gpu.mig_instances.value_or(0) == 0));
}
nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t device, int count, nvmlFieldValue_t* fields) {
  ANSWER(std::ranges::for_each(std::span(fields, count), [&](auto& field) { give_field(gpu, field); }));
}
}

// The calls that an older nvml.h lacks and a newer one declares with its own types, so their symbols are named here.
#define RECENT(name, Structure)                                                            \
  nvmlReturn_t name##Entry(nvmlDevice_t device, assay::recent::Structure* out) asm(#name); \
  nvmlReturn_t name##Entry(nvmlDevice_t device, assay::recent::Structure* out)

RECENT(nvmlDeviceGetSramEccErrorStatus, SramStatus) {
  return answer(device, "nvmlDeviceGetSramEccErrorStatus", [&](const Gpu& gpu) {
    *out = {.lifetime_parity = gpu.sram_errors, .threshold_exceeded = enabled(gpu.sram_threshold)};
  });
}

RECENT(nvmlDeviceGetRepairStatus, RepairStatus) {
  return answer(device, "nvmlDeviceGetRepairStatus",
                [&](const Gpu& gpu) { out->tpc_pending = enabled(gpu.repair_pending); });
}

RECENT(nvmlDeviceGetMarginTemperature, Margin) {
  return answer(device, "nvmlDeviceGetMarginTemperature", [&](const Gpu& gpu) { out->degrees = gpu.thermal_margin; });
}

RECENT(nvmlDeviceGetGpuFabricInfoV, FabricInfo) {
  return answer(device, "nvmlDeviceGetGpuFabricInfoV", [&](const Gpu& gpu) {
    out->state = static_cast<unsigned char>(gpu.fabric_state);
    out->status = static_cast<nvmlReturn_t>(gpu.fabric_status);
  });
}
