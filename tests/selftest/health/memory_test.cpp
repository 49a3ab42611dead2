#include <gmock/gmock.h>
#include <nvml.h>

#include "tests/selftest/health/rig.hpp"

namespace assay::selftest {
namespace {

void retire_pages(std::uint64_t pages, bool pending) {
  change_gpu(0, [&](auto& gpu) {
    gpu.failures["nvmlDeviceGetRemappedRows"] = NVML_ERROR_NOT_SUPPORTED;
    gpu.field_values[NVML_FI_DEV_RETIRED_SBE] = pages;
    gpu.field_values[NVML_FI_DEV_RETIRED_DBE] = 0;
    gpu.field_values[NVML_FI_DEV_RETIRED_PENDING] = pending ? 1 : 0;
  });
}

const std::vector<Situation> kTable{
    {.name = "FailedRemapIsAnRmaCandidate",
     .gpus = 2,
     .given =
         [](Rig&) {
           change_gpu(1, [](auto& gpu) {
             gpu.remap_failed = true;
             gpu.remapped_rows = 1;
           });
         },
     .verdict = Verdict::fail,
     .code = "remap-failed",
     .action = Action::rma_candidate,
     .blamed = 1,
     .says = "field diagnostic"},
    {.name = "PendingRemapAsksForAReset",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.remap_pending = true; }); },
     .verdict = Verdict::fail,
     .code = "remap-pending",
     .action = Action::reset,
     .says = "test again"},
    {.name = "OldRemapsWarn",
     .plan = Plan::standard,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.remapped_rows = 9; }); },
     .verdict = Verdict::warn},
    {.name = "OldRemapsFollowTheSiteLimit",
     .given =
         [](Rig& rig) {
           rig.add_layer(R"({"limits": {"health.memory.remapped_rows": {"max": 8}}})");
           change_gpu(0, [](auto& gpu) { gpu.remapped_rows = 9; });
         },
     .verdict = Verdict::fail,
     .code = "limit",
     .action = Action::inspect,
     .says = "remapped_rows"},
    {.name = "SramThresholdIsAnRmaCandidate",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.sram_threshold = true; }); },
     .verdict = Verdict::fail,
     .code = "sram-threshold",
     .action = Action::rma_candidate},
    {.name = "SramErrorsUnderTheThresholdAreANote",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.sram_errors = 5; }); },
     .verdict = Verdict::pass,
     .code = "sram-history",
     .says = "5"},
    {.name = "PendingRepairAsksForAReset",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.repair_pending = true; }); },
     .verdict = Verdict::fail,
     .code = "repair-pending",
     .action = Action::reset},
    {.name = "SteadyCorrectedCountPasses",
     .plan = Plan::standard,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_SBE_AGG_TOTAL] = 7000000; }); },
     .during = [] {},
     .verdict = Verdict::pass},
    {.name = "CorrectedErrorUnderLoadWarns",
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_SBE_VOL_TOTAL] = 1; }); },
     .verdict = Verdict::warn,
     .code = "ecc-corrected"},
    {.name = "StormOfCorrectedErrorsFailsAcceptance",
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_SBE_VOL_TOTAL] = 5000; }); },
     .verdict = Verdict::fail,
     .code = "ecc-corrected",
     .action = Action::inspect},
    {.name = "UncorrectedErrorUnderLoadFails",
     .plan = Plan::standard,
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_DBE_VOL_TOTAL] = 1; }); },
     .verdict = Verdict::fail,
     .code = "ecc-uncorrected",
     .action = Action::reset,
     .says = "rose by 1"},
    {.name = "EarlierUncorrectedErrorWarns",
     .plan = Plan::standard,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_DBE_VOL_TOTAL] = 1; }); },
     .verdict = Verdict::warn,
     .code = "ecc-uncorrected",
     .action = Action::reset},
    {.name = "ErrorOutlivesAClearedCount",
     .plan = Plan::standard,
     .given =
         [](Rig& rig) {
           rig.after = [] { change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_DBE_VOL_TOTAL] = 0; }); };
         },
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_DBE_VOL_TOTAL] = 1; }); },
     .verdict = Verdict::fail,
     .code = "ecc-uncorrected",
     .action = Action::reset},
    {.name = "ErrorBetweenCasesFails",
     .gpus = 2,
     .plan = Plan::standard,
     .given =
         [](Rig& rig) {
           rig.after = [] { change_gpu(1, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_DBE_AGG_TOTAL] = 1; }); };
         },
     .verdict = Verdict::fail,
     .code = "ecc-uncorrected",
     .action = Action::reset,
     .blamed = 1},
    {.name = "ErrorSinceTheLastRunFailsAcrossAReboot",
     .plan = Plan::probe,
     .given =
         [](Rig& rig) {
           rig.run();
           rig.since_last_run();
           rig.node.write("proc/sys/kernel/random/boot_id", "another");
           change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_DBE_AGG_TOTAL] = 1; });
         },
     .verdict = Verdict::fail,
     .code = "ecc-uncorrected",
     .action = Action::reset},
    {.name = "RebootIsNoDiscontinuity",
     .plan = Plan::probe,
     .given =
         [](Rig& rig) {
           change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_SBE_VOL_TOTAL] = 9; });
           rig.run();
           rig.since_last_run();
           rig.node.write("proc/sys/kernel/random/boot_id", "another");
           change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_SBE_VOL_TOTAL] = 0; });
         },
     .verdict = Verdict::pass},
    {.name = "EccOffFailsAsConfiguration",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.ecc = false; }); },
     .verdict = Verdict::fail,
     .code = "ecc-mode",
     .action = Action::fix_configuration,
     .says = "ECC is off"},
    {.name = "EccOffAfterRebootFailsAsConfiguration",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.ecc_after_reboot = false; }); },
     .verdict = Verdict::fail,
     .code = "ecc-mode",
     .action = Action::fix_configuration,
     .says = "next reboot"},
    {.name = "PendingRetirementAsksForAReset",
     .given = [](Rig&) { retire_pages(1, true); },
     .verdict = Verdict::fail,
     .code = "retirement-pending",
     .action = Action::reset},
    {.name = "SixtyRetiredPagesAreAnRmaCandidate",
     .given = [](Rig&) { retire_pages(60, false); },
     .verdict = Verdict::fail,
     .code = "retired-pages",
     .action = Action::rma_candidate},
    {.name = "AllOnesIsUnknown",
     .plan = Plan::standard,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_ECC_DBE_VOL_TOTAL] = ~0ULL; }); },
     .verdict = Verdict::warn,
     .code = "unknown-ecc_counts",
     .action = Action::fix_environment,
     .says = "placeholder"},
};

ASSAY_SITUATIONS(MemoryHealth, kTable);

}  // namespace
}  // namespace assay::selftest
