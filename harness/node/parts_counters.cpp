// A GPU's error counts and flags.

#include <cstdlib>

#include "harness/node/device.hpp"
#include "harness/node/nvml_recent.hpp"
#include "harness/node/parts.hpp"

namespace assay {
namespace {

struct CountedField {
  const char* counter;
  Field field;
};

/// Fields that share a counter are added up. Returns whether any could be read.
bool read_counters(Device& device, const std::vector<CountedField>& wanted, Counters& counters) {
  std::vector<Field> fields;
  fields.reserve(wanted.size());
  for (const CountedField& counted : wanted) {
    fields.push_back(counted.field);
  }
  const auto values = device.fields(fields);
  bool any = false;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (values[index]) {
      counters[wanted[index].counter] += *values[index];
      any = true;
    }
  }
  return any;
}

bool read_on_each_link(Device& device, GpuReading& reading,
                       std::initializer_list<std::pair<const char*, unsigned>> ids) {
  std::vector<CountedField> wanted;
  for (const int link : reading.nvlinks->up) {
    for (const auto& [name, id] : ids) {
      wanted.push_back({name, {Reading::nvlink_errors, id, static_cast<unsigned>(link)}});
    }
  }
  return read_counters(device, wanted, reading.counters);
}

void read_remapped_rows(Device& device, Counters& counters) {
  const auto function = ASSAY_NVML(nvmlDeviceGetRemappedRows);
  constexpr std::array kNames{counter::kRowsCorrectable, counter::kRowsUncorrectable, counter::kRemapPending,
                              counter::kRemapFailed};
  std::array<unsigned, kNames.size()> values{};
  if (!device.ask(Reading::remapped_rows, function, values.data(), &values[1], &values[2], &values[3])) {
    return;
  }
  for (std::size_t index = 0; index < kNames.size(); ++index) {
    if (!device.is_placeholder(Reading::remapped_rows, function.name, values.at(index))) {
      counters[kNames.at(index)] = values.at(index);
    }
  }
}

/// The three slowdown times have the ids 251 to 253 up to driver 580.65, and 269 to 271 from 580.82 on, where the old
/// ids mean something else.
unsigned first_slowdown_field() {
  const std::string version = driver_version().value_or("");
  char* rest = nullptr;
  const long major = std::strtol(version.c_str(), &rest, 10);
  const long minor = *rest == '.' ? std::strtol(rest + 1, nullptr, 10) : 0;
  return std::pair(major, minor) >= std::pair(580L, 82L) ? 269 : 251;
}

}  // namespace

void part::ecc_counts(Device& device, GpuReading& reading) {
  read_counters(device,
                {{counter::kCorrected, {Reading::ecc_counts, NVML_FI_DEV_ECC_SBE_VOL_TOTAL}},
                 {counter::kUncorrected, {Reading::ecc_counts, NVML_FI_DEV_ECC_DBE_VOL_TOTAL}}},
                reading.counters);
}

void part::memory_history(Device& device, GpuReading& reading) {
  read_counters(device,
                {{counter::kCorrectedLifetime, {Reading::ecc_counts, NVML_FI_DEV_ECC_SBE_AGG_TOTAL}},
                 {counter::kUncorrectedLifetime, {Reading::ecc_counts, NVML_FI_DEV_ECC_DBE_AGG_TOTAL}},
                 {counter::kPagesSingleBit, {Reading::retired_pages, NVML_FI_DEV_RETIRED_SBE}},
                 {counter::kPagesDoubleBit, {Reading::retired_pages, NVML_FI_DEV_RETIRED_DBE}},
                 {counter::kRetirementPending, {Reading::retired_pages, NVML_FI_DEV_RETIRED_PENDING}}},
                reading.counters);
  read_remapped_rows(device, reading.counters);
  if (const auto repairs = device.get<recent::RepairStatus>(Reading::repairs, recent::kGetRepairStatus)) {
    reading.counters[counter::kRepairPending] = repairs->channel_pending != 0 || repairs->tpc_pending != 0 ? 1 : 0;
  }
}

void part::sram_status(Device& device, GpuReading& reading) {
  if (const auto status = device.get<recent::SramStatus>(Reading::sram_status, recent::kGetSramStatus)) {
    reading.counters[counter::kSramUncorrectedLifetime] = status->lifetime_parity + status->lifetime_sec_ded;
    reading.counters[counter::kSramThreshold] = status->threshold_exceeded;
  }
}

void part::link_errors(Device& device, GpuReading& reading) {
  read_counters(device,
                {{counter::kPcieReplays, {Reading::pcie_errors, NVML_FI_DEV_PCIE_REPLAY_COUNTER}},
                 {counter::kPcieFatal, {Reading::pcie_errors, NVML_FI_DEV_PCIE_COUNT_FATAL_ERROR}}},
                reading.counters);
  if (!reading.nvlinks) {
    return;
  }
  const auto noted = static_cast<std::ptrdiff_t>(reading.unknown.size());
  if (read_on_each_link(device, reading,
                        {{counter::kNvlinkReplays, NVML_FI_DEV_NVLINK_ERROR_DL_REPLAY},
                         {counter::kNvlinkRecoveries, NVML_FI_DEV_NVLINK_ERROR_DL_RECOVERY},
                         {counter::kNvlinkCrc, NVML_FI_DEV_NVLINK_ERROR_DL_CRC}})) {
    return;
  }
  // NVLink 5 has other counters, so the lack of the old ones is nothing to tell.
  reading.unknown.erase(reading.unknown.begin() + noted, reading.unknown.end());
  read_on_each_link(device, reading,
                    {{counter::kNvlinkCrc, recent::kNvlinkReceiveErrors},
                     {counter::kNvlinkRecoveries, recent::kNvlinkRecoveries},
                     {counter::kNvlinkFailedRecoveries, recent::kNvlinkFailedRecoveries}});
}

void part::slowdown_time(Device& device, GpuReading& reading) {
  const unsigned first = first_slowdown_field();
  read_counters(device,
                {{counter::kSoftwareThermalNs, {Reading::slowdown_time, first}},
                 {counter::kHardwareThermalNs, {Reading::slowdown_time, first + 1}},
                 {counter::kPowerBrakeNs, {Reading::slowdown_time, first + 2}}},
                reading.counters);
}

void part::recovery_action(Device& device, GpuReading& reading) {
  read_counters(device, {{counter::kRecoveryAction, {Reading::recovery_action, recent::kRecoveryAction}}},
                reading.counters);
}

}  // namespace assay
