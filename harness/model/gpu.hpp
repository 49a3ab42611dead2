#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harness/support/reflect.hpp"

namespace assay {

/// Who a GPU is, saved before any load. What could not be read is empty.
struct Gpu {
  int index = 0;  ///< As nvidia-smi shows it; it can change at a reboot.
  std::string uuid;
  std::optional<std::string> serial;
  std::string pci;  ///< "0000:18:00.0"
  std::string name;
  std::string pci_device_id;  ///< "0x2330"
  std::optional<std::string> vbios;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<int> module;  ///< Position on the baseboard.
  std::string partition;      ///< The UUID of the MIG instance, when only that slice is visible.
  ASSAY_FIELDS(index, uuid, serial, pci, name, pci_device_id, vbios, memory_bytes, module, partition)
};

}  // namespace assay
