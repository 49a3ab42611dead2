#pragma once

#include "harness/model/reading.hpp"

namespace assay {

class Device;

/// Reads one part of a GPU's state. Some take tens of milliseconds, so each caller asks for just what it needs.
using Part = void (*)(Device&, GpuReading&);

namespace part {

void identity(Device& device, GpuReading& reading);
void configuration(Device& device, GpuReading& reading);
/// Slow: the driver reads the flash.
void inforom_checksum(Device& device, GpuReading& reading);
void partitions(Device& device, GpuReading& reading);
void fabric(Device& device, GpuReading& reading);
void usage(Device& device, GpuReading& reading);

void pcie_link(Device& device, GpuReading& reading);
void nvlinks(Device& device, GpuReading& reading);
void sample(Device& device, GpuReading& reading);
void fan(Device& device, GpuReading& reading);

void ecc_counts(Device& device, GpuReading& reading);
/// Lifetime counts, remapped rows, retired pages and pending repairs.
void memory_history(Device& device, GpuReading& reading);
void sram_status(Device& device, GpuReading& reading);
/// Covers the NVLinks that are up, so `nvlinks` must come first.
void link_errors(Device& device, GpuReading& reading);
void slowdown_time(Device& device, GpuReading& reading);
void recovery_action(Device& device, GpuReading& reading);

}  // namespace part
}  // namespace assay
