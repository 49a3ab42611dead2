#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/reflect.hpp"

// What the stand-in libnvidia-ml.so.1 and libcuda.so.1 answer. The defaults are those of a healthy H100 SXM5.

namespace assay::standin {

/// In place of an NVML return code: the call does not return until the scenario changes.
inline constexpr int kHang = -1;

struct Process {
  unsigned pid = 0;
  std::uint64_t bytes = 0;
  ASSAY_FIELDS(pid, bytes)
};

struct Gpu {
  std::string uuid;
  std::string serial;
  std::string pci;
  std::string name = "NVIDIA H100 80GB HBM3";
  unsigned device_id = 0x2330;
  std::string vbios = "96.00.99.00.01";
  std::uint64_t memory_mib = 81559;
  unsigned module = 0;
  int sm_count = 132;
  unsigned power_limit_w = 700;
  unsigned default_power_limit_w = 700;
  bool ecc = true;
  bool ecc_after_reboot = true;

  unsigned generation = 5;
  unsigned width = 16;
  unsigned max_generation = 5;
  unsigned max_width = 16;
  unsigned nvlinks = 0;
  std::vector<unsigned> nvlinks_down;
  unsigned fabric_state = 0;  ///< NVML_GPU_FABRIC_STATE_*
  int fabric_status = 0;
  std::optional<unsigned> mig_instances;  ///< Set when MIG is on.

  std::vector<Process> processes;
  unsigned utilization = 0;
  double loaded_until = 0;  ///< Utilisation reads 100 until this wall time.

  unsigned temperature = 35;
  int thermal_margin = 52;
  unsigned power_w = 70;
  std::uint64_t clock_reasons = 0x1;
  std::uint64_t first_clock_reasons = 0;  ///< Further bits, for a process's first sample alone.

  /// By field id. An id that is not here reads 0 if an H100 has it, and is otherwise not supported.
  std::map<unsigned, std::uint64_t> field_values;
  unsigned remapped_rows = 0;
  bool remap_pending = false;
  bool remap_failed = false;
  std::uint64_t sram_errors = 0;
  bool sram_threshold = false;
  bool repair_pending = false;
  std::vector<int> xids;  ///< An event set gets those that are added after it has registered the GPU.

  /// What to return in place of an answer, by function name, by "field <id>", or "*" for every call.
  std::map<std::string, int> failures;
  bool in_driver = true;
  bool in_cuda = true;
  ASSAY_FIELDS(uuid, serial, pci, name, device_id, vbios, memory_mib, module, sm_count, power_limit_w,
               default_power_limit_w, ecc, ecc_after_reboot, generation, width, max_generation, max_width, nvlinks,
               nvlinks_down, fabric_state, fabric_status, mig_instances, processes, utilization, loaded_until,
               temperature, thermal_margin, power_w, clock_reasons, first_clock_reasons, field_values, remapped_rows,
               remap_pending, remap_failed, sram_errors, sram_threshold, repair_pending, xids, failures, in_driver,
               in_cuda)
};

struct Scenario {
  std::string driver_version = "580.95.05";
  int nvml_init = 0;  ///< What nvmlInit_v2 returns, or kHang.
  int cuda_init = 0;
  bool cuda_reversed = false;  ///< CUDA lists the GPUs in the opposite order to NVML's.
  std::vector<Gpu> gpus;
  ASSAY_FIELDS(driver_version, nvml_init, cuda_init, cuda_reversed, gpus)
};

/// The scenario is the file scenario.json under ASSAY_SYSTEM_ROOT, and is read again for every call. With no such
/// file the driver is not loaded.
Scenario load_scenario();
void save_scenario(const Scenario& scenario);

}  // namespace assay::standin
