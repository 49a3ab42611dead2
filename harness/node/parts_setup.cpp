// Who a GPU is, how it is set up and who uses it.

#include <fmt/core.h>

#include <cstring>

#include "harness/node/device.hpp"
#include "harness/node/nvml_recent.hpp"
#include "harness/node/parts.hpp"
#include "harness/node/system.hpp"
#include "harness/support/pci.hpp"

namespace assay {
namespace {

constexpr unsigned kMostProcesses = 1024;

std::optional<recent::FabricInfo> fabric_info(Device& device) {
  recent::FabricInfo info;
  const nvmlReturn_t status = recent::kGetFabricInfo(device.handle(), &info);
  if (status != NVML_ERROR_FUNCTION_NOT_FOUND) {
    return device.check(Reading::fabric, recent::kGetFabricInfo.name, status) ? std::optional(info) : std::nullopt;
  }
  const auto old = device.get<nvmlGpuFabricInfo_t>(Reading::fabric, ASSAY_NVML(nvmlDeviceGetGpuFabricInfo));
  return old ? std::optional(recent::FabricInfo{.status = old->status, .state = old->state}) : std::nullopt;
}

/// This process, or another worker of the same run: the locks keep other runs away.
bool is_our_program(const Path& process) {
  std::error_code gone;
  return std::filesystem::equivalent(process / "exe", "/proc/self/exe", gone);
}

}  // namespace

void part::identity(Device& device, GpuReading& reading) {
  Gpu& gpu = reading.gpu;
  if (const auto info = device.get<nvmlPciInfo_t>(Reading::identity, ASSAY_NVML(nvmlDeviceGetPciInfo_v3))) {
    std::string_view address = info->busId;
    gpu.pci = take_pci_address(address).value_or("");
    gpu.pci_device_id = fmt::format("0x{:04x}", info->pciDeviceId >> 16U);
  }
  gpu.uuid = device.text(Reading::identity, ASSAY_NVML(nvmlDeviceGetUUID)).value_or(gpu.uuid);
  gpu.name = device.text(Reading::identity, ASSAY_NVML(nvmlDeviceGetName)).value_or("");
  gpu.serial = device.text(Reading::serial, ASSAY_NVML(nvmlDeviceGetSerial));
  gpu.vbios = device.text(Reading::firmware, ASSAY_NVML(nvmlDeviceGetVbiosVersion));
  gpu.module = device.number(Reading::position, ASSAY_NVML(nvmlDeviceGetModuleId));
  if (const auto memory = device.get<nvmlMemory_t>(Reading::memory_size, ASSAY_NVML(nvmlDeviceGetMemoryInfo))) {
    gpu.memory_bytes = memory->total;
  }
}

void part::configuration(Device& device, GpuReading& reading) {
  Configuration& set = reading.configuration.emplace();
  set.inforom = device.text(Reading::firmware, ASSAY_NVML(nvmlDeviceGetInforomImageVersion));
  set.part_number = device.text(Reading::firmware, ASSAY_NVML(nvmlDeviceGetBoardPartNumber));
  if (recent::PlatformInfo info;
      recent::kGetPlatformInfo(device.handle(), &info) == NVML_SUCCESS && info.chassis_serial[0] != '\0') {
    set.chassis_serial.emplace(info.chassis_serial.data(),
                               strnlen(info.chassis_serial.data(), info.chassis_serial.size()));
  }
  set.power_limit_w = device.watts(Reading::power_limit, ASSAY_NVML(nvmlDeviceGetEnforcedPowerLimit));
  set.default_power_limit_w = device.watts(Reading::power_limit, ASSAY_NVML(nvmlDeviceGetPowerManagementDefaultLimit));
  nvmlEnableState_t current{};
  nvmlEnableState_t pending{};
  if (device.ask(Reading::ecc_mode, ASSAY_NVML(nvmlDeviceGetEccMode), &current, &pending)) {
    set.ecc = current == NVML_FEATURE_ENABLED;
    set.ecc_after_reboot = pending == NVML_FEATURE_ENABLED;
  }
}

void part::inforom_checksum(Device& device, GpuReading& /*reading*/) {
  device.ask(Reading::inforom, ASSAY_NVML(nvmlDeviceValidateInforom));
}

void part::partitions(Device& device, GpuReading& reading) {
  unsigned current = 0;
  unsigned pending = 0;
  if (!device.ask(Reading::mig, ASSAY_NVML(nvmlDeviceGetMigMode), &current, &pending) ||
      current != NVML_DEVICE_MIG_ENABLE) {
    return;
  }
  reading.partitions.emplace();
  const unsigned most = device.get<unsigned>(Reading::mig, ASSAY_NVML(nvmlDeviceGetMaxMigDeviceCount)).value_or(0);
  for (unsigned index = 0; index < most; ++index) {
    nvmlDevice_t handle{};
    if (ASSAY_NVML(nvmlDeviceGetMigDeviceHandleByIndex)(device.handle(), index, &handle) != NVML_SUCCESS) {
      continue;  // an empty place, or an instance that another job has
    }
    Device instance(handle, reading.unknown);
    const auto uuid = instance.text(Reading::mig, ASSAY_NVML(nvmlDeviceGetUUID));
    const auto gpu_instance = instance.number(Reading::mig, ASSAY_NVML(nvmlDeviceGetGpuInstanceId));
    const auto compute_instance = instance.number(Reading::mig, ASSAY_NVML(nvmlDeviceGetComputeInstanceId));
    if (uuid && gpu_instance && compute_instance) {
      reading.partitions->push_back({*uuid, *gpu_instance, *compute_instance});
    }
  }
}

void part::fabric(Device& device, GpuReading& reading) {
  if (reading.nvlinks && reading.nvlinks->up.empty() && reading.nvlinks->down.empty()) {
    return;  // a module whose NVLink is turned off has nothing to register
  }
  const auto info = fabric_info(device);
  if (!info || info->state == NVML_GPU_FABRIC_STATE_NOT_SUPPORTED) {
    return;
  }
  Fabric& state = reading.fabric.emplace();
  if (info->state == NVML_GPU_FABRIC_STATE_IN_PROGRESS) {
    state.state = FabricState::in_progress;
  } else if (info->state == NVML_GPU_FABRIC_STATE_COMPLETED) {
    state.state = FabricState::complete;
    // A GPU with no switch to register with completes as "not supported".
    const bool failed = info->status != NVML_SUCCESS && info->status != NVML_ERROR_NOT_SUPPORTED;
    state.failure = failed ? describe(info->status) : "";
    state.degraded = (info->health & 3U) == 1;
  }
}

void part::usage(Device& whole, GpuReading& reading) {
  nvmlDevice_t handle = whole.handle();
  if (const auto find = ASSAY_NVML(nvmlDeviceGetHandleByUUID); !reading.gpu.partition.empty()) {
    // The users of the other instances do not share ours.
    if (!whole.check(Reading::processes, find.name, find(reading.gpu.partition.c_str(), &handle))) {
      return;
    }
  }
  Device device(handle, reading.unknown);
  Usage& use = reading.usage.emplace();
  std::vector<nvmlProcessInfo_t> processes(kMostProcesses);
  unsigned count = kMostProcesses;
  if (device.ask(Reading::processes, ASSAY_NVML(nvmlDeviceGetComputeRunningProcesses_v3), &count, processes.data())) {
    for (const nvmlProcessInfo_t& process : std::span(processes).first(count)) {
      const Path folder = Path("/proc") / std::to_string(process.pid);
      if (is_our_program(folder)) {
        use.lists_us = true;
        continue;
      }
      const bool sized = process.usedGpuMemory != std::numeric_limits<unsigned long long>::max();
      use.processes.push_back({static_cast<int>(process.pid), read_attribute(folder / "comm").value_or(""),
                               sized ? std::optional<std::uint64_t>(process.usedGpuMemory) : std::nullopt});
    }
  }
  if (const auto rates = whole.get<nvmlUtilization_t>(Reading::utilization, ASSAY_NVML(nvmlDeviceGetUtilizationRates));
      rates && !device.is_placeholder(Reading::utilization, "nvmlDeviceGetUtilizationRates", rates->gpu)) {
    use.utilization = static_cast<int>(rates->gpu);
  }
}

}  // namespace assay
