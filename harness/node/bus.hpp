#pragma once

#include "harness/model/reading.hpp"

namespace assay {

/// Nothing when sysfs shows no PCI device at all, as in some sandboxes.
std::optional<Bus> read_bus();

/// Adds what sysfs knows of the card and of its slot.
void add_bus_facts(const std::string& pci, PcieLink& link);

/// Whether `port` is on the way from the CPU to the device.
bool is_upstream(const std::string& port, const std::string& pci);

}  // namespace assay
