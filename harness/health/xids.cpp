#include "harness/health/xids.hpp"

#include <algorithm>

namespace assay {
namespace {

using enum XidRule;
using enum Action;

constexpr auto kXids = std::to_array<XidInfo>({
    {8, suspect, reset, "the GPU stopped processing"},
    {11, application, inspect, "invalid command stream"},
    {13, application, inspect, "graphics engine exception"},
    {25, application, inspect, "illegal command stream"},
    {31, application, inspect, "memory page fault"},
    {32, application, inspect, "corrupted command stream"},
    {39, suspect, reset, "copy engine exception"},
    {40, suspect, reset, "copy engine exception"},
    {41, suspect, reset, "copy engine exception"},
    {43, application, inspect, "a channel was stopped"},
    {45, note, none, "clean-up after another event"},
    {46, fail, reset, "the GPU timed out"},
    {48, fail, reset, "uncorrectable memory error"},
    {54, fail, inspect, "auxiliary power is not connected"},
    {62, fail, reset, "a microcontroller halted"},
    {63, warn, none, "a row remap was recorded; the remap flags decide the action"},
    {64, fail, rma_candidate, "a row remap failed"},
    {68, suspect, reset, "video decoder exception"},
    {69, application, inspect, "graphics engine class error"},
    {70, suspect, reset, "copy engine exception"},
    {71, suspect, reset, "copy engine exception"},
    {72, suspect, reset, "copy engine exception"},
    {74, fail, reset, "NVLink error"},
    {75, suspect, reset, "copy engine exception"},
    {76, suspect, reset, "copy engine exception"},
    {77, suspect, reset, "copy engine exception"},
    {79, fail, reboot, "the GPU has fallen off the bus"},
    {80, application, inspect, "corrupted data was sent to the GPU"},
    {92, strict, inspect, "high rate of single-bit errors"},
    {93, warn, none, "InfoROM wear"},
    {94, strict, reset, "contained memory error"},
    {95, fail, reset, "uncontained memory error"},
    {109, fail, reset, "a context switch timed out"},
    {110, fail, reset, "security fault"},
    {119, fail, reset, "the GSP timed out; check the firmware"},
    {120, fail, reset, "GSP error; check the firmware"},
    {121, warn, none, "corrected chip-to-chip link error"},
    {136, fail, reset, "NVLink training failed"},
    {137, warn, none, "NVLink privilege error"},
    {140, fail, reset, "unrecovered memory error"},
    {143, fail, reset, "the GPU failed to start"},
    {144, by_severity, reset, "NVLink error"},
    {145, by_severity, reset, "NVLink error"},
    {146, by_severity, reset, "NVLink error"},
    {147, by_severity, reset, "NVLink error"},
    {148, by_severity, reset, "NVLink error"},
    {149, by_severity, reset, "NVLink error"},
    {150, by_severity, reset, "NVLink error"},
    {154, by_recovery, none, "the recovery action changed"},
    {155, fail, reset, "an NVLink went down"},
    {156, warn, none, "a resource was retired"},
    {157, strict, inspect, "a resource could not be retired"},
    {158, fail, reset, "fatal timeout"},
    {160, warn, none, "a memory channel was retired"},
    {161, strict, inspect, "a memory channel could not be retired"},
    {171, fail, reset, "uncorrectable DRAM error"},
    {172, fail, reset, "uncorrectable SRAM error"},
});

}  // namespace

Action action_for(Recovery recovery) {
  if (recovery == Recovery::none) {
    return Action::none;
  }
  return recovery == Recovery::reboot ? Action::reboot : Action::reset;
}

XidInfo xid_info(int xid) {
  const auto* const found = std::ranges::find(kXids, xid, &XidInfo::xid);
  return found == kXids.end() ? XidInfo{xid, warn, none, "a code that the suite does not know"} : *found;
}

}  // namespace assay
