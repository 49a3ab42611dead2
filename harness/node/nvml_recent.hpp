#pragma once

#include <array>

#include "harness/node/nvml.hpp"

// What the nvml.h of CUDA 12.4 lacks. A build must read these from a new driver whichever toolkit made it, and
// NVML's versioned structures never change.

namespace assay::recent {

template <typename Structure>
constexpr unsigned version_word(unsigned version) {
  return static_cast<unsigned>(sizeof(Structure)) | version << 24U;
}

struct SramStatus {
  unsigned version = version_word<SramStatus>(1);
  unsigned long long lifetime_parity = 0;
  unsigned long long lifetime_sec_ded = 0;
  std::array<unsigned long long, 9> other_counts{};
  unsigned threshold_exceeded = 0;
};

struct RepairStatus {
  unsigned version = version_word<RepairStatus>(1);
  unsigned channel_pending = 0;
  unsigned tpc_pending = 0;
};

struct Margin {
  unsigned version = version_word<Margin>(1);
  int degrees = 0;
};

struct PlatformInfo {
  unsigned version = version_word<PlatformInfo>(2);
  std::array<char, 16> guid{};
  std::array<char, 16> chassis_serial{};
  std::array<unsigned char, 5> position{};
};

struct FabricInfo {
  unsigned version = version_word<FabricInfo>(2);
  std::array<unsigned char, 16> cluster{};
  nvmlReturn_t status = NVML_SUCCESS;
  unsigned clique = 0;
  unsigned char state = NVML_GPU_FABRIC_STATE_NOT_SUPPORTED;
  unsigned health = 0;  ///< Its low two bits are 1 when the bandwidth is degraded.
};

template <typename Structure>
using Getter = NvmlFunction<nvmlReturn_t(nvmlDevice_t, Structure*)>;

inline constexpr Getter<SramStatus> kGetSramStatus{"nvmlDeviceGetSramEccErrorStatus"};
inline constexpr Getter<RepairStatus> kGetRepairStatus{"nvmlDeviceGetRepairStatus"};
inline constexpr Getter<Margin> kGetMargin{"nvmlDeviceGetMarginTemperature"};
inline constexpr Getter<PlatformInfo> kGetPlatformInfo{"nvmlDeviceGetPlatformInfo"};
inline constexpr Getter<FabricInfo> kGetFabricInfo{"nvmlDeviceGetGpuFabricInfoV"};

inline constexpr unsigned kNvlinkReceiveErrors = 208;
inline constexpr unsigned kNvlinkRecoveries = 213;
inline constexpr unsigned kNvlinkFailedRecoveries = 214;
inline constexpr unsigned kRecoveryAction = 230;

}  // namespace assay::recent
