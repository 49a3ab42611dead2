// The present state of a GPU's links, power and heat.

#include <algorithm>

#include "harness/node/bus.hpp"
#include "harness/node/device.hpp"
#include "harness/node/nvml_recent.hpp"
#include "harness/node/parts.hpp"

namespace assay {
namespace {

constexpr unsigned kMostLinks = 72;

void read_c2c(Device& device, PcieLink& link) {
  const auto count = device.field({Reading::c2c, NVML_FI_DEV_C2C_LINK_COUNT}).value_or(0);
  std::vector<Field> wanted;
  for (unsigned index = 0; index < count && index < kMostLinks; ++index) {
    wanted.push_back({Reading::c2c, NVML_FI_DEV_C2C_LINK_GET_STATUS, index});
  }
  // Modules for x86 hosts have the links too, with none in use.
  if (const auto up = std::ranges::count(device.fields(wanted), std::optional<std::uint64_t>(1)); up > 0) {
    link.c2c_links = static_cast<int>(count);
    link.c2c_links_up = static_cast<int>(up);
  }
}

/// Newer GPUs give the margin itself, and older ones the temperature at which they slow down.
std::optional<int> thermal_margin(Device& device, std::optional<int> temperature) {
  if (recent::Margin margin; recent::kGetMargin(device.handle(), &margin) == NVML_SUCCESS) {
    return margin.degrees;
  }
  const auto threshold = ASSAY_NVML(nvmlDeviceGetTemperatureThreshold);
  unsigned limit = 0;
  if (threshold(device.handle(), NVML_TEMPERATURE_THRESHOLD_GPU_MAX, &limit) != NVML_SUCCESS &&
      !device.ask(Reading::thermal_margin, threshold, NVML_TEMPERATURE_THRESHOLD_SLOWDOWN, &limit)) {
    return std::nullopt;
  }
  const bool in_degrees = limit >= 50 && limit <= 150;  // and not an offset from T.Limit
  return temperature && in_degrees ? std::optional(static_cast<int>(limit) - *temperature) : std::nullopt;
}

}  // namespace

void part::pcie_link(Device& device, GpuReading& reading) {
  PcieLink& link = reading.link.emplace();
  const auto read = [&](auto function) {
    const auto value = device.number(Reading::pcie_link, function);
    return value > 0 ? value : std::nullopt;
  };
  link.generation = read(ASSAY_NVML(nvmlDeviceGetCurrPcieLinkGeneration));
  link.width = read(ASSAY_NVML(nvmlDeviceGetCurrPcieLinkWidth));
  link.max_generation = read(ASSAY_NVML(nvmlDeviceGetMaxPcieLinkGeneration));
  link.max_width = read(ASSAY_NVML(nvmlDeviceGetMaxPcieLinkWidth));
  if (unsigned card = 0; ASSAY_NVML(nvmlDeviceGetGpuMaxPcieLinkGeneration)(device.handle(), &card) == NVML_SUCCESS) {
    link.card_generation = static_cast<int>(card);
  }
  add_bus_facts(reading.gpu.pci, link);
  read_c2c(device, link);
}

void part::nvlinks(Device& device, GpuReading& reading) {
  const auto state_of = ASSAY_NVML(nvmlDeviceGetNvLinkState);
  Nvlinks links;
  for (int index = 0; index < static_cast<int>(kMostLinks); ++index) {
    nvmlEnableState_t state{};
    const nvmlReturn_t status = state_of(device.handle(), static_cast<unsigned>(index), &state);
    if (status == NVML_ERROR_INVALID_ARGUMENT) {
      break;
    }
    if (status == NVML_ERROR_NOT_SUPPORTED) {
      continue;  // a link that this board does not have
    }
    if (!device.check(Reading::nvlink, state_of.name, status)) {
      return;
    }
    (state == NVML_FEATURE_ENABLED ? links.up : links.down).push_back(index);
  }
  if (!links.up.empty() || !links.down.empty()) {
    reading.counters[counter::kNvlinksUp] = links.up.size();
  }
  reading.nvlinks = std::move(links);
}

void part::sample(Device& device, GpuReading& reading) {
  Sample& now = reading.sample.emplace();
  now.clock_reasons =
      device.get<unsigned long long>(Reading::clock_reasons, ASSAY_NVML(nvmlDeviceGetCurrentClocksThrottleReasons));
  now.sm_clock_mhz = device.number(Reading::clock, ASSAY_NVML(nvmlDeviceGetClockInfo), NVML_CLOCK_SM);
  now.temperature_c = device.number(Reading::temperature, ASSAY_NVML(nvmlDeviceGetTemperature), NVML_TEMPERATURE_GPU);
  now.thermal_margin_c = thermal_margin(device, now.temperature_c);
  now.power_limit_w = device.watts(Reading::power_limit, ASSAY_NVML(nvmlDeviceGetEnforcedPowerLimit));
  const auto values = device.fields(std::array{Field{Reading::memory_temperature, NVML_FI_DEV_MEMORY_TEMP},
                                               Field{Reading::power, NVML_FI_DEV_POWER_INSTANT}});
  if (values[0] > 0U) {  // a board with no sensor can answer 0
    now.memory_temperature_c = static_cast<int>(*values[0]);
  }
  // The plain call averages over a second, which is longer than most cases.
  now.power_w = values[1] ? static_cast<double>(*values[1]) / 1000
                          : device.watts(Reading::power, ASSAY_NVML(nvmlDeviceGetPowerUsage));
}

void part::fan(Device& device, GpuReading& reading) {
  reading.fan_percent = device.number(Reading::fan, ASSAY_NVML(nvmlDeviceGetFanSpeed));
}

}  // namespace assay
