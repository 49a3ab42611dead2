#include <gmock/gmock.h>
#include <nvml.h>

#include "tests/selftest/health/rig.hpp"

namespace assay::selftest {
namespace {

/// As Docker does it: the bus shows all the GPUs, and the driver only those that have a device file.
void give_container_two(const Rig& rig) {
  for (int place = 2; place < 8; ++place) {
    std::filesystem::remove(rig.node.root() / ("dev/nvidia" + std::to_string(place)));
    change_gpu(place, [](auto& gpu) { gpu.in_driver = false; });
  }
}

const std::vector<Situation> kTable{
    {.name = "LoneModuleWithNoNvlinkPasses", .during = [] {}, .verdict = Verdict::pass},
    {.name = "FourSwitchesAreNotCountedAsGpus",
     .gpus = 8,
     .given = [](Rig& rig) { rig.plan.expect_gpus = 8; },
     .during = [] {},
     .verdict = Verdict::pass,
     .code = "gpus-found",
     .blamed = kNode,
     .says = "8 on the PCI bus, 8 in the driver"},
    {.name = "SevenOfEightExpectedFail",
     .gpus = 8,
     .given =
         [](Rig& rig) {
           rig.plan.expect_gpus = 8;
           rig.node.unplug(2);
         },
     .verdict = Verdict::fail,
     .code = "gpu-missing",
     .action = Action::inspect,
     .blamed = kNode,
     .says = "One GPU is missing"},
    {.name = "PlatformGivesTheExpectedCount",
     .gpus = 2,
     .given = [](Rig& rig) { rig.add_layer(R"({"platform": {"gpu_count": 4}})"); },
     .verdict = Verdict::fail,
     .code = "gpu-missing",
     .action = Action::inspect,
     .blamed = kNode,
     .says = "should have 4"},
    {.name = "SevenOnAnEightGpuBoardFailUnasked",
     .gpus = 8,
     .plan = Plan::probe,
     .given = [](Rig& rig) { rig.node.unplug(7); },
     .verdict = Verdict::fail,
     .code = "gpu-missing",
     .action = Action::inspect,
     .blamed = kNode,
     .says = "baseboard holds 8"},
    {.name = "HalfOfASwitchedBoardFailsUnasked",
     .gpus = 8,
     .plan = Plan::probe,
     .given =
         [](Rig& rig) {
           for (const int place : {4, 5, 6, 7}) {
             rig.node.unplug(place);
           }
         },
     .verdict = Verdict::fail,
     .code = "gpu-missing",
     .action = Action::inspect,
     .blamed = kNode,
     .says = "4 GPUs are missing"},
    {.name = "ThreeOnAFourGpuBoardFailUnasked",
     .gpus = 4,
     .plan = Plan::probe,
     .given = [](Rig& rig) { rig.node.unplug(1); },
     .verdict = Verdict::fail,
     .code = "gpu-missing",
     .action = Action::inspect,
     .blamed = kNode,
     .says = "baseboard holds 4"},
    {.name = "ThreeCardsAreNoBaseboard",
     .gpus = 3,
     .plan = Plan::probe,
     .given =
         [](Rig&) {
           change([](auto& node) {
             for (auto& gpu : node.gpus) {
               gpu.module = 0;
               gpu.nvlinks = 0;
             }
           });
         },
     .verdict = Verdict::pass},
    {.name = "FewerThanTheLastRunSawFail",
     .plan = Plan::probe,
     .given = [](Rig& rig) { rig.plan.last_run_gpus = 2; },
     .verdict = Verdict::fail,
     .code = "gpu-missing",
     .action = Action::inspect,
     .blamed = kNode,
     .says = "last run saw 2"},
    {.name = "MoreThanExpectedCannotBeAccepted",
     .gpus = 2,
     .given = [](Rig& rig) { rig.plan.expect_gpus = 1; },
     .verdict = Verdict::error,
     .code = "gpu-count",
     .action = Action::fix_configuration,
     .blamed = kNode},
    {.name = "GpuThatTheDriverLacksIsNamedByAddress",
     .gpus = 8,
     .given = [](Rig&) { change_gpu(5, [](auto& gpu) { gpu.in_driver = false; }); },
     .verdict = Verdict::fail,
     .code = "gpu-absent",
     .action = Action::reboot,
     .blamed = 5,
     .says = "0000:5e:00.0"},
    {.name = "OnlyGpuThatTheDriverLacksFails",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.in_driver = false; }); },
     .verdict = Verdict::fail,
     .code = "gpu-absent",
     .action = Action::reboot},
    {.name = "LostFirstGpuFailsAlone",
     .gpus = 8,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_GPU_IS_LOST; }); },
     .during = [] {},
     .verdict = Verdict::fail,
     .code = "gpu-lost",
     .action = Action::reboot,
     .says = "GPU is lost (15)"},
    {.name = "LostOnlyGpuFails",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_GPU_IS_LOST; }); },
     .verdict = Verdict::fail,
     .code = "gpu-lost",
     .action = Action::reboot},
    {.name = "LostGpuOfAnotherJobIsANote",
     .gpus = 4,
     .plan = Plan::probe,
     .given =
         [](Rig& rig) {
           rig.selected = {0};
           change_gpu(2, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_GPU_IS_LOST; });
         },
     .verdict = Verdict::pass,
     .code = "other-gpu",
     .blamed = kNode,
     .says = "0000:34:00.0"},
    {.name = "LostGpuOfAContainersOwnFails",
     .gpus = 8,
     .plan = Plan::probe,
     .given =
         [](Rig& rig) {
           give_container_two(rig);
           change_gpu(1, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_GPU_IS_LOST; });
         },
     .verdict = Verdict::fail,
     .code = "gpu-lost",
     .action = Action::reboot,
     .blamed = 1},
    {.name = "ContainerWithTwoOfEightPasses",
     .gpus = 8,
     .plan = Plan::standard,
     .given = [](Rig& rig) { give_container_two(rig); },
     .verdict = Verdict::pass,
     .code = "gpus-found",
     .blamed = kNode,
     .says = "2 under test"},
    {.name = "ContainerWithTwoOfEightCannotBeAccepted",
     .gpus = 8,
     .given =
         [](Rig& rig) {
           give_container_two(rig);
           rig.plan.expect_gpus = 8;
         },
     .verdict = Verdict::error,
     .code = "gpu-count",
     .action = Action::fix_environment,
     .blamed = kNode,
     .says = "Only 2 of the 8"},
    {.name = "HotGpuIsBlamedWhateverCudasOrder",
     .gpus = 8,
     .given =
         [](Rig&) {
           change([](auto& node) { node.cuda_reversed = true; });
           change_gpu(1, [](auto& gpu) { gpu.thermal_margin = -2; });
         },
     .verdict = Verdict::fail,
     .code = "temperature",
     .action = Action::inspect,
     .blamed = 1},
    {.name = "MissingSmsAreBlamedWhateverCudasOrder",
     .gpus = 8,
     .given =
         [](Rig&) {
           change([](auto& node) { node.cuda_reversed = true; });
           change_gpu(1, [](auto& gpu) { gpu.sm_count = 130; });
         },
     .verdict = Verdict::fail,
     .code = "sm-count",
     .action = Action::inspect,
     .blamed = 1,
     .says = "130 SMs"},
    {.name = "GpuThatCudaLacksIsAnError",
     .gpus = 2,
     .given = [](Rig&) { change_gpu(1, [](auto& gpu) { gpu.in_cuda = false; }); },
     .verdict = Verdict::error,
     .code = "cuda",
     .action = Action::fix_environment,
     .blamed = 1},
    {.name = "MissingMemoryFails",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.memory_mib = 65247; }); },
     .verdict = Verdict::fail,
     .code = "memory-size",
     .action = Action::inspect},
    {.name = "OddFirmwareFailsAsConfiguration",
     .gpus = 2,
     .given =
         [](Rig& rig) {
           rig.add_layer(R"({"hardware": {"vbios": "96.00.99.00.01"}})");
           change_gpu(1, [](auto& gpu) { gpu.vbios = "96.00.61.00.01"; });
         },
     .verdict = Verdict::fail,
     .code = "firmware",
     .action = Action::fix_configuration,
     .blamed = 1,
     .says = "96.00.61.00.01"},
    {.name = "LoweredPowerLimitFailsAsConfiguration",
     .gpus = 2,
     .plan = Plan::standard,
     .given = [](Rig&) { change_gpu(1, [](auto& gpu) { gpu.power_limit_w = 500; }); },
     .verdict = Verdict::fail,
     .code = "power-limit",
     .action = Action::fix_configuration,
     .blamed = 1,
     .says = R"("power_cap_w": 500)"},
    {.name = "DeclaredPowerCapPasses",
     .given =
         [](Rig& rig) {
           rig.add_layer(R"({"platform": {"power_cap_w": 500}})");
           change_gpu(0, [](auto& gpu) { gpu.power_limit_w = 500; });
         },
     .verdict = Verdict::pass},
    {.name = "BoardBuiltWithALowerLimitWarns",
     .plan = Plan::standard,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.power_limit_w = gpu.default_power_limit_w = 650; }); },
     .verdict = Verdict::warn,
     .code = "power-limit",
     .action = Action::fix_configuration},
    {.name = "CorruptInforomFails",
     .given =
         [](Rig&) {
           change_gpu(0, [](auto& gpu) { gpu.failures["nvmlDeviceValidateInforom"] = NVML_ERROR_CORRUPTED_INFOROM; });
         },
     .verdict = Verdict::fail,
     .code = "inforom",
     .action = Action::inspect},
    {.name = "MissingPowerCableFails",
     .gpus = 2,
     .given = [](Rig&) { change_gpu(1, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_INSUFFICIENT_POWER; }); },
     .verdict = Verdict::fail,
     .code = "power-cable",
     .action = Action::inspect,
     .blamed = 1},
    {.name = "AnotherModelIsJudgedByItsOwnFile",
     .gpus = 2,
     .given =
         [](Rig& rig) {
           rig.add_layer(R"({"pci_device_ids": ["0x27b8"], "hardware": {"sm_count": 60}})");
           change_gpu(1, [](auto& gpu) {
             gpu.device_id = 0x27b8;
             gpu.sm_count = 58;
             gpu.power_limit_w = 72;
           });
         },
     .verdict = Verdict::fail,
     .code = "sm-count",
     .action = Action::inspect,
     .blamed = 1,
     .says = "not 60"},
};

ASSAY_SITUATIONS(Inventory, kTable);

TEST(Inventory, TheRestAreTestedWhenOneIsLost) {
  Rig rig(8);
  change_gpu(0, [](auto& gpu) { gpu.failures["*"] = NVML_ERROR_GPU_IS_LOST; });
  const Report report = rig.run();
  ASSERT_EQ(report.gpus.size(), 7U);
  EXPECT_THAT(report.gpus, testing::Each(testing::Field(&GpuReport::verdict, Verdict::pass)));
}

TEST(Inventory, AnUnsupportedSerialIsNullAndTheRunGoesOn) {
  Rig rig(1);
  change_gpu(0, [](auto& gpu) { gpu.failures["nvmlDeviceGetSerial"] = NVML_ERROR_NOT_SUPPORTED; });
  const Report report = rig.run();
  EXPECT_EQ(report.verdict, Verdict::pass);
  EXPECT_EQ(report.gpus.at(0).gpu.serial, std::nullopt);
  EXPECT_THAT(all_findings_text(report), testing::HasSubstr("does not report it: serial"));
}

}  // namespace
}  // namespace assay::selftest
