#include <gmock/gmock.h>
#include <nvml.h>

#include "harness/support/clock.hpp"
#include "tests/selftest/health/rig.hpp"

namespace assay::selftest {
namespace {

/// For long enough that the watch takes several samples.
void slow_down(std::uint64_t reasons) {
  change_gpu(0, [&](auto& gpu) { gpu.clock_reasons = reasons; });
  sleep_seconds(reasons == 0 ? 0.5 : 2);
  change_gpu(0, [](auto& gpu) { gpu.clock_reasons = 0; });
}

const std::vector<Situation> kTable{
    {.name = "PowerCapUnderLoadPasses", .during = [] { slow_down(0x4); }, .verdict = Verdict::pass},
    {.name = "PowerBrakeFails",
     .during = [] { slow_down(kPowerBrake | kHardwareSlowdown); },
     .verdict = Verdict::fail,
     .code = "power-brake",
     .action = Action::inspect,
     .says = "power delivery"},
    {.name = "PowerBrakeFailsAProbe",
     .gpus = 2,
     .plan = Plan::probe,
     .given = [](Rig&) { change_gpu(1, [](auto& gpu) { gpu.clock_reasons = kPowerBrake; }); },
     .verdict = Verdict::fail,
     .code = "power-brake",
     .action = Action::inspect,
     .blamed = 1,
     .says = "10 of 10"},
    {.name = "SlowdownBlipIsANote",
     .during =
         [] {
           change_gpu(0, [](auto& gpu) { gpu.first_clock_reasons = kHardwareSlowdown; });
           slow_down(0);
         },
     .verdict = Verdict::pass,
     .code = "hardware-slowdown",
     .says = "in 1 of"},
    {.name = "SustainedHardwareSlowdownFails",
     .during = [] { slow_down(kHardwareSlowdown); },
     .verdict = Verdict::fail,
     .code = "hardware-slowdown",
     .action = Action::inspect},
    {.name = "HotMemoryFailsWithBothTemperatures",
     .during =
         [] {
           change_gpu(0, [](auto& gpu) {
             gpu.temperature = 72;
             gpu.field_values[NVML_FI_DEV_MEMORY_TEMP] = 95;
           });
           slow_down(kSoftwareThermal);
         },
     .verdict = Verdict::fail,
     .code = "thermal-slowdown",
     .action = Action::inspect,
     .says = "core 72 C, memory 95 C"},
    {.name = "ThermalTimeCatchesWhatSamplesMiss",
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.field_values[270] = 250000000; }); },
     .verdict = Verdict::fail,
     .code = "thermal-slowdown",
     .action = Action::inspect,
     .says = "for 0.25 s"},
    {.name = "OlderDriverHasOtherFieldIds",
     .given =
         [](Rig&) {
           change([](auto& node) { node.driver_version = "580.65.06"; });
           change_gpu(0, [](auto& gpu) { gpu.field_values[253] = 0; });
         },
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.field_values[253] = 250000000; }); },
     .verdict = Verdict::fail,
     .code = "power-brake",
     .action = Action::inspect},
    {.name = "NewerDriverReusesThoseIds",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.field_values[253] = 0; }); },
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.field_values[253] = 1; }); },
     .verdict = Verdict::pass},
    {.name = "UnknownReasonWarnsWithTheMask",
     .during = [] { slow_down(0x10004); },
     .verdict = Verdict::warn,
     .code = "clock-reason",
     .says = "0x10004"},
    {.name = "ThinMarginWarns",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.thermal_margin = 2; }); },
     .verdict = Verdict::warn,
     .code = "temperature",
     .action = Action::inspect},
    {.name = "OlderGpuIsJudgedByItsThreshold",
     .given =
         [](Rig&) {
           change_gpu(0, [](auto& gpu) {
             gpu.temperature = 90;
             gpu.failures["nvmlDeviceGetMarginTemperature"] = NVML_ERROR_NOT_SUPPORTED;
           });
         },
     .verdict = Verdict::fail,
     .code = "temperature",
     .action = Action::inspect,
     .says = "-3 C"},
};

ASSAY_SITUATIONS(PowerAndHeat, kTable);

}  // namespace
}  // namespace assay::selftest
