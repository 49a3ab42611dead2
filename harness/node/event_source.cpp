#include "harness/node/event_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/kernel_log/tally.hpp"
#include "harness/node/nvml.hpp"
#include "harness/support/clock.hpp"

namespace assay {
namespace {

constexpr int kMostEventsAPoll = 1000;

}  // namespace

struct EventSource::DriverEvents {
  nvmlEventSet_t set{};
  std::map<nvmlDevice_t, std::string> addresses;
};

EventSource::EventSource(const std::vector<GpuReading>& gpus) : driver_(std::make_unique<DriverEvents>()) {
  if (ASSAY_NVML(nvmlEventSetCreate)(&driver_->set) != NVML_SUCCESS) {
    return;
  }
  for (const GpuReading& reading : gpus) {
    nvmlDevice_t handle{};
    // Only one type, since one that is not supported would leave all unregistered. ECC errors show in the counters.
    if (reading.answered() &&
        ASSAY_NVML(nvmlDeviceGetHandleByPciBusId_v2)(reading.gpu.pci.c_str(), &handle) == NVML_SUCCESS &&
        ASSAY_NVML(nvmlDeviceRegisterEvents)(handle, nvmlEventTypeXidCriticalError, driver_->set) == NVML_SUCCESS) {
      driver_->addresses[handle] = reading.gpu.pci;
    }
  }
}

// The event set is left to the end of the process: freeing it calls the driver, which may hang.
EventSource::~EventSource() = default;

std::vector<Event> EventSource::poll() {
  EventTally reported;
  nvmlEventData_t data{};
  for (int taken = 0; !driver_->addresses.empty() && taken < kMostEventsAPoll &&
                      ASSAY_NVML(nvmlEventSetWait_v2)(driver_->set, &data, 0U) == NVML_SUCCESS;
       ++taken) {
    reported.add({.time = wall_time(),
                  .xid = static_cast<int>(data.eventData),
                  .pci = driver_->addresses[data.device],
                  .text = fmt::format("NVML reported Xid {}", data.eventData)});
  }
  // The log comes second, so that it holds whatever NVML has told, and it tells more.
  std::vector<Event> events = log_.poll();
  for (Event& event : reported.take()) {
    if (std::ranges::none_of(events,
                             [&](const Event& line) { return line.xid == event.xid && line.pci == event.pci; })) {
      events.push_back(std::move(event));
    }
  }
  return events;
}

}  // namespace assay
