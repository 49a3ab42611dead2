#include <gmock/gmock.h>
#include <nvml.h>

#include "harness/node/nvml_recent.hpp"
#include "harness/support/clock.hpp"
#include "tests/selftest/health/rig.hpp"

namespace assay::selftest {
namespace {

constexpr unsigned kStranger = 4190000;
constexpr std::uint64_t kSixtyGib = std::uint64_t{60} << 30;

const std::vector<Situation> kTable{
    {.name = "DriverNotLoadedIsOneError",
     .given = [](Rig&) { change([](auto& node) { node.nvml_init = NVML_ERROR_DRIVER_NOT_LOADED; }); },
     .verdict = Verdict::error,
     .code = "no-driver",
     .action = Action::fix_environment,
     .blamed = kNode,
     .says = "not loaded"},
    {.name = "RefusedMismatchShowsBothVersions",
     .given =
         [](Rig& rig) {
           rig.node.write("sys/module/nvidia/version", "580.95.04");
           change([](auto& node) { node.nvml_init = NVML_ERROR_LIB_RM_VERSION_MISMATCH; });
         },
     .verdict = Verdict::error,
     .code = "driver-mismatch",
     .action = Action::fix_environment,
     .blamed = kNode,
     .says = "580.95.04 and the driver's library 580.95.05"},
    {.name = "ToleratedMismatchIsStillAnError",
     .given = [](Rig& rig) { rig.node.write("sys/module/nvidia/version", "580.95.04"); },
     .verdict = Verdict::error,
     .code = "driver-mismatch",
     .action = Action::fix_environment,
     .says = "580.95.04"},
    {.name = "CudaNotReadyShowsTheFabricState",
     .gpus = 8,
     .given =
         [](Rig&) {
           change([](auto& node) { node.cuda_init = 802; });
           change([](auto& node) {
             for (auto& gpu : node.gpus) {
               gpu.fabric_state = NVML_GPU_FABRIC_STATE_NOT_STARTED;
             }
           });
         },
     .verdict = Verdict::error,
     .code = "cuda",
     .action = Action::fix_environment,
     .blamed = kAnyGpu,
     .says = "SYSTEM_NOT_READY (802); the fabric registration is not started"},
    {.name = "RegistrationPastItsGraceIsAnError",
     .gpus = 8,
     .given =
         [](Rig& rig) {
           rig.plan.settings["health.environment.grace"] = "200ms";
           change_gpu(2, [](auto& gpu) { gpu.fabric_state = NVML_GPU_FABRIC_STATE_IN_PROGRESS; });
         },
     .verdict = Verdict::error,
     .code = "fabric",
     .action = Action::fix_environment,
     .blamed = 2,
     .says = "in progress"},
    {.name = "FailedRegistrationIsAnError",
     .gpus = 8,
     .given = [](Rig&) { change_gpu(2, [](auto& gpu) { gpu.fabric_status = NVML_ERROR_TIMEOUT; }); },
     .verdict = Verdict::error,
     .code = "fabric",
     .action = Action::fix_environment,
     .blamed = 2,
     .says = "failed"},
    {.name = "RackTrayWithAGoodFabricPasses",
     .gpus = 4,
     .given =
         [](Rig&) {
           change([](auto& node) {
             for (auto& gpu : node.gpus) {
               gpu.fabric_state = NVML_GPU_FABRIC_STATE_COMPLETED;
             }
           });
         },
     .verdict = Verdict::pass},
    {.name = "UnknownErrorsSuggestLostAccess",
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_UNKNOWN; }); },
     .verdict = Verdict::error,
     .code = "no-access",
     .action = Action::fix_environment,
     .says = "lost its device access"},
    {.name = "DeniedGpusOfOtherJobsAreLeftAlone",
     .gpus = 8,
     .plan = Plan::standard,
     .given =
         [](Rig&) {
           for (int place = 2; place < 8; ++place) {
             change_gpu(place, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_NO_PERMISSION; });
           }
         },
     .during = [] {},
     .verdict = Verdict::pass,
     .code = "gpus-found",
     .blamed = kNode,
     .says = "2 under test"},
    {.name = "MissingFunctionCostsOneReading",
     .given =
         [](Rig&) {
           change_gpu(0, [](auto& gpu) { gpu.failures["nvmlDeviceGetRepairStatus"] = NVML_ERROR_FUNCTION_NOT_FOUND; });
         },
     .verdict = Verdict::pass,
     .code = "unknown-repairs",
     .says = "newer driver"},
    {.name = "MissingSramFunctionWarns",
     .plan = Plan::standard,
     .given =
         [](Rig&) {
           change_gpu(
               0, [](auto& gpu) { gpu.failures["nvmlDeviceGetSramEccErrorStatus"] = NVML_ERROR_FUNCTION_NOT_FOUND; });
         },
     .verdict = Verdict::warn,
     .code = "unknown-sram_status",
     .action = Action::fix_environment,
     .says = "newer driver"},
    {.name = "AnotherProcessIsANoteToAProbe",
     .plan = Plan::probe,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.processes = {{kStranger, kSixtyGib}}; }); },
     .verdict = Verdict::pass,
     .code = "in-use",
     .says = "holds 60 GiB"},
    {.name = "AnotherProcessMakesAnActiveCaseBusy",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.processes = {{kStranger, kSixtyGib}}; }); },
     .during = [] { ADD_FAILURE() << "it ran"; },
     .verdict = Verdict::error,
     .code = "busy",
     .action = Action::fix_environment,
     .says = "holds 60 GiB"},
    {.name = "LoadWithNoListedProcessIsBusy",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.utilization = 95; }); },
     .during = [] { ADD_FAILURE() << "it ran"; },
     .verdict = Verdict::error,
     .code = "busy",
     .action = Action::fix_environment,
     .says = "95% with no process listed"},
    {.name = "LingeringUtilisationIsWaitedOut",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.loaded_until = wall_time() + 1; }); },
     .during = [] { EXPECT_GT(wall_time() + 0.001, standin::gpu(0).loaded_until); },
     .verdict = Verdict::pass},
    {.name = "BusyGpuThatNeedsAResetFails",
     .given =
         [](Rig&) {
           change_gpu(0, [](auto& gpu) {
             gpu.utilization = 100;
             gpu.field_values[recent::kRecoveryAction] = 1;
           });
         },
     .during = [] { ADD_FAILURE() << "it ran"; },
     .verdict = Verdict::fail,
     .code = "recovery",
     .action = Action::reset},
    {.name = "PartitionedNeighbourDoesNotMatter",
     .gpus = 4,
     .plan = Plan::standard,
     .given =
         [](Rig& rig) {
           rig.selected = {0};
           change_gpu(2, [](auto& gpu) { gpu.mig_instances = 2; });
         },
     .during = [] {},
     .verdict = Verdict::pass},
    {.name = "PartitionIsNotTheBoard",
     .plan = Plan::standard,
     .given =
         [](Rig&) {
           change_gpu(0, [](auto& gpu) {
             gpu.mig_instances = 2;
             gpu.sm_count = 16;
           });
         },
     .verdict = Verdict::warn,
     .code = "mig",
     .says = "not for the board"},
    {.name = "UserOfAnotherPartitionIsNoObstacle",
     .plan = Plan::standard,
     .given =
         [](Rig&) {
           change_gpu(0, [](auto& gpu) {
             gpu.mig_instances = 2;
             gpu.processes = {{kStranger, kSixtyGib}};
           });
         },
     .during = [] {},
     .verdict = Verdict::warn},
    {.name = "PartitionCannotBeAccepted",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.mig_instances = 2; }); },
     .verdict = Verdict::error,
     .code = "mig"},
    {.name = "MigWithNoInstanceIsAnError",
     .plan = Plan::standard,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.mig_instances = 0; }); },
     .verdict = Verdict::error,
     .code = "mig",
     .action = Action::fix_configuration,
     .says = "no instance"},
    {.name = "DeniedSramStatusNamesThePrivilege",
     .given =
         [](Rig&) {
           change_gpu(0, [](auto& gpu) { gpu.failures["nvmlDeviceGetSramEccErrorStatus"] = NVML_ERROR_NO_PERMISSION; });
         },
     .verdict = Verdict::error,
     .code = "unknown-sram_status",
     .action = Action::fix_environment,
     .says = "needs root"},
    {.name = "DeniedSramStatusWarnsInService",
     .plan = Plan::standard,
     .given =
         [](Rig&) {
           change_gpu(0, [](auto& gpu) { gpu.failures["nvmlDeviceGetSramEccErrorStatus"] = NVML_ERROR_NO_PERMISSION; });
         },
     .verdict = Verdict::warn,
     .code = "unknown-sram_status",
     .action = Action::fix_environment},
    {.name = "WaiverShowsItsReason",
     .given =
         [](Rig& rig) {
           rig.add_layer(R"({"waivers": {"sram_status": "no root here"}})");
           change_gpu(0, [](auto& gpu) { gpu.failures["nvmlDeviceGetSramEccErrorStatus"] = NVML_ERROR_NO_PERMISSION; });
         },
     .verdict = Verdict::pass,
     .code = "waived",
     .says = "no root here"},
    {.name = "OneFailedFieldIsUnknown",
     .plan = Plan::standard,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.failures["field 4"] = NVML_ERROR_UNKNOWN; }); },
     .verdict = Verdict::warn,
     .code = "unknown-ecc_counts",
     .action = Action::fix_environment,
     .says = "field 4"},
    {.name = "HiddenBusWarns",
     .plan = Plan::standard,
     .given = [](Rig& rig) { std::filesystem::remove_all(rig.node.root() / "sys/bus"); },
     .verdict = Verdict::warn,
     .code = "unknown-pci_bus",
     .action = Action::fix_environment,
     .blamed = kNode},
};

ASSAY_SITUATIONS(Environment, kTable);

const JudgedMetric& metric_of(const Report& report, const std::string& name) {
  for (const JudgedCase& judged : report.cases) {
    for (const JudgedMetric& metric : judged.metrics) {
      if (metric.info.name == name) {
        return metric;
      }
    }
  }
  throw std::logic_error("no metric " + name);
}

TEST(Environment, WhatTheGpuDoesNotReportIsNeverZero) {
  Rig rig(1);
  change_gpu(0, [](auto& gpu) {
    gpu.mig_instances = 1;
    gpu.failures["field 6"] = NVML_ERROR_UNKNOWN;
  });
  const Report report = rig.run();
  EXPECT_EQ(metric_of(report, "remapped_rows").verdict, Verdict::na);
  EXPECT_EQ(metric_of(report, "fan").verdict, Verdict::na);
  EXPECT_EQ(metric_of(report, "uncorrected").verdict, Verdict::na);
  EXPECT_EQ(metric_of(report, "corrected").verdict, Verdict::pass);
}

}  // namespace
}  // namespace assay::selftest
