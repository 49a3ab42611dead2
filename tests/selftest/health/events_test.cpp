#include <gmock/gmock.h>
#include <nvml.h>

#include "harness/node/nvml_recent.hpp"
#include "harness/support/clock.hpp"
#include "tests/selftest/health/rig.hpp"

namespace assay::selftest {
namespace {

/// As an epilog's --since does.
void start_job(Rig& rig) { rig.plan.since = wall_time() - 2; }

void log_bus_error(const std::string& port) {
  log("pcieport " + port + ": PCIe Bus Error: severity=Uncorrected (Fatal), type=Transaction Layer, (Receiver ID)");
}

const std::vector<Situation> kTable{
    {.name = "BusLossFailsAGpuThatCannotBeQueried",
     .gpus = 2,
     .during =
         [] {
           log(xid_line(0, 79));
           change_gpu(0, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_GPU_IS_LOST; });
         },
     .verdict = Verdict::fail,
     .code = "xid-79",
     .action = Action::reboot},
    {.name = "UncodedBusLossFails",
     .during = [] { log("NVRM: GPU 0000:18:00.0: GPU has fallen off the bus."); },
     .verdict = Verdict::fail,
     .code = "xid-79",
     .action = Action::reboot},
    {.name = "RepeatedInitFailureIsOneFinding",
     .gpus = 2,
     .given =
         [](Rig& rig) {
           start_job(rig);
           for (int times = 0; times < 3; ++times) {
             log("NVRM: GPU 0000:26:00.0: RmInitAdapter failed! (0x22:0x56:667)");
           }
         },
     .verdict = Verdict::fail,
     .code = "init-failure",
     .action = Action::reboot,
     .blamed = 1,
     .says = "3 times"},
    {.name = "TenantsFaultIsANote",
     .plan = Plan::probe,
     .given =
         [](Rig& rig) {
           start_job(rig);
           log(xid_line(0, 31));
         },
     .verdict = Verdict::pass,
     .code = "xid-31"},
    {.name = "PageFaultInOurOwnWorkFails",
     .plan = Plan::standard,
     .during = [] { log(xid_line(0, 31)); },
     .verdict = Verdict::fail,
     .code = "xid-31",
     .action = Action::inspect,
     .says = "cause unconfirmed"},
    {.name = "UncorrectableErrorInTheWindowFails",
     .plan = Plan::probe,
     .given =
         [](Rig& rig) {
           start_job(rig);
           log(xid_line(0, 48));
         },
     .verdict = Verdict::fail,
     .code = "xid-48",
     .action = Action::reset},
    {.name = "FailedRemapIsAnRmaCandidate",
     .plan = Plan::standard,
     .during = [] { log(xid_line(0, 64)); },
     .verdict = Verdict::fail,
     .code = "xid-64",
     .action = Action::rma_candidate},
    {.name = "ContainedErrorWarnsInService",
     .plan = Plan::standard,
     .during = [] { log(xid_line(0, 94)); },
     .verdict = Verdict::warn,
     .code = "xid-94"},
    {.name = "ContainedErrorFailsAcceptance",
     .during = [] { log(xid_line(0, 94)); },
     .verdict = Verdict::fail,
     .code = "xid-94",
     .action = Action::reset},
    {.name = "RemapFlagsDecideTheAction",
     .plan = Plan::standard,
     .during =
         [] {
           log(xid_line(0, 63));
           change_gpu(0, [](auto& gpu) { gpu.remap_pending = true; });
         },
     .verdict = Verdict::fail,
     .code = "remap-pending",
     .action = Action::reset},
    {.name = "GspTimeoutAsksForAReset",
     .during = [] { log(xid_line(0, 119)); },
     .verdict = Verdict::fail,
     .code = "xid-119",
     .action = Action::reset,
     .says = "firmware"},
    {.name = "RecoveryActionIsPassedOn",
     .during =
         [] { log(xid_line(0, 154, "GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)")); },
     .verdict = Verdict::fail,
     .code = "xid-154",
     .action = Action::reboot},
    {.name = "RecoveryBackToNoneIsANote",
     .during = [] { log(xid_line(0, 154, "GPU recovery action changed from 0x1 (GPU Reset Required) to 0x0 (None)")); },
     .verdict = Verdict::pass,
     .code = "xid-154"},
    {.name = "UnlistedCodeIsKept",
     .during = [] { log(xid_line(0, 999)); },
     .verdict = Verdict::warn,
     .code = "xid-999"},
    {.name = "FatalSwitchErrorFailsTheNode",
     .gpus = 8,
     .during = [] { log("nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 20034, Fatal, Link 30 LTSSM Fault Up"); },
     .verdict = Verdict::fail,
     .code = "sxid-20034",
     .action = Action::reset,
     .blamed = kNode,
     .says = "0000:05:00.0"},
    {.name = "NonFatalSwitchErrorWarns",
     .gpus = 8,
     .during = [] { log("nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 79, Non-fatal, Link 32 egress error"); },
     .verdict = Verdict::warn,
     .code = "sxid-79",
     .blamed = kNode},
    {.name = "BusErrorOnTheUpstreamPortIsTheGpus",
     .gpus = 2,
     .during = [] { log_bus_error("0000:25:01.0"); },
     .verdict = Verdict::fail,
     .code = "bus-error",
     .action = Action::inspect,
     .blamed = 1},
    {.name = "BusErrorOnADisksPortIsNot", .during = [] { log_bus_error("0000:01:01.0"); }, .verdict = Verdict::pass},
    {.name = "EarlierFaultIsPreExisting",
     .given = [](Rig&) { log(xid_line(0, 119), {.age_seconds = 5}); },
     .verdict = Verdict::warn,
     .code = "pre-existing",
     .says = "Xid 119"},
    {.name = "FaultBeforeSinceIsPreExisting",
     .plan = Plan::probe,
     .given =
         [](Rig& rig) {
           start_job(rig);
           log(xid_line(0, 48), {.age_seconds = 5});
         },
     .verdict = Verdict::warn,
     .code = "pre-existing"},
    {.name = "EarlierFaultThatPersistsFails",
     .given =
         [](Rig&) {
           log(xid_line(0, 119), {.age_seconds = 5});
           change_gpu(0, [](auto& gpu) { gpu.field_values[recent::kRecoveryAction] = 1; });
         },
     .verdict = Verdict::fail,
     .code = "recovery",
     .action = Action::reset},
    {.name = "FaultOnAnUnselectedGpuIsANote",
     .gpus = 2,
     .plan = Plan::standard,
     .given = [](Rig& rig) { rig.selected = {0}; },
     .during = [] { log(xid_line(1, 48)); },
     .verdict = Verdict::pass,
     .code = "other-gpu",
     .blamed = kNode,
     .says = "Xid 48"},
    {.name = "UnreadableLogCannotBeAccepted",
     .given = [](Rig& rig) { std::filesystem::remove(rig.node.root() / "dev/kmsg"); },
     .verdict = Verdict::error,
     .code = "unknown-kernel_log",
     .action = Action::fix_environment,
     .blamed = kNode},
    {.name = "UnreadableLogWarnsInService",
     .plan = Plan::standard,
     .given = [](Rig& rig) { std::filesystem::remove(rig.node.root() / "dev/kmsg"); },
     .verdict = Verdict::warn,
     .code = "unknown-kernel_log",
     .action = Action::fix_environment,
     .blamed = kNode},
    {.name = "EmptyLogIsNotACleanOne",
     .plan = Plan::standard,
     .given = [](Rig& rig) { rig.node.write("dev/kmsg", ""); },
     .verdict = Verdict::warn,
     .code = "unknown-kernel_log",
     .action = Action::fix_environment,
     .blamed = kNode},
    {.name = "UnreadableLogCanBeWaived",
     .given =
         [](Rig& rig) {
           std::filesystem::remove(rig.node.root() / "dev/kmsg");
           rig.add_layer(R"({"waivers": {"kernel_log": "a container"}})");
         },
     .verdict = Verdict::pass,
     .code = "waived",
     .blamed = kNode},
    {.name = "NvmlReportsXidsWithoutTheLog",
     .plan = Plan::standard,
     .given = [](Rig& rig) { std::filesystem::remove(rig.node.root() / "dev/kmsg"); },
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.xids = {48}; }); },
     .verdict = Verdict::fail,
     .code = "xid-48",
     .action = Action::reset},
    {.name = "OverrunMarksTheCoverageIncomplete",
     .during = [] { log("eth0: link up", {.records_lost = 500}); },
     .verdict = Verdict::warn,
     .code = "log-gap",
     .blamed = kNode},
    {.name = "ReadingGoesOnAfterAnOverrun",
     .during = [] { log(xid_line(0, 48), {.records_lost = 500}); },
     .verdict = Verdict::fail,
     .code = "xid-48",
     .action = Action::reset},
    {.name = "LineFromUserSpaceIsSynthetic",
     .during = [] { log(xid_line(0, 64), {.priority = 12}); },
     .verdict = Verdict::warn,
     .code = "synthetic",
     .says = "Xid 64"},
    {.name = "LateEventIsCaughtByTheFinalRead",
     .given = [](Rig& rig) { rig.after = [] { log(xid_line(0, 48)); }; },
     .during = [] {},
     .verdict = Verdict::fail,
     .code = "xid-48",
     .action = Action::reset},
};

ASSAY_SITUATIONS(KernelLog, kTable);

TEST(KernelLog, BothBusLossMessagesAreOneIncidentOnTheSavedSerial) {
  Rig rig(1);
  rig.during = [] {
    log(xid_line(0, 79, "GPU has fallen off the bus."));
    log("NVRM: GPU 0000:18:00.0: GPU has fallen off the bus.");
    change_gpu(0, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_GPU_IS_LOST; });
  };
  const Report report = rig.run();
  const std::string text = all_findings_text(report);
  EXPECT_NE(text.find("[xid-79]"), std::string::npos);
  EXPECT_EQ(text.find("[xid-79]"), text.rfind("[xid-79]")) << text;
  EXPECT_EQ(report.gpus.at(0).verdict, Verdict::fail);
  EXPECT_EQ(report.gpus.at(0).gpu.serial, standin::gpu(0).serial);
}

}  // namespace
}  // namespace assay::selftest
