#include <gmock/gmock.h>
#include <nvml.h>

#include <numeric>

#include "harness/node/nvml_recent.hpp"
#include "tests/selftest/health/rig.hpp"

namespace assay::selftest {
namespace {

std::vector<unsigned> first_links(std::size_t count) {
  std::vector<unsigned> links(count);
  std::iota(links.begin(), links.end(), 0U);
  return links;
}

void add_port(const Rig& rig, std::string_view vendor) {
  const Path port = standin::Node::port_folder(standin::gpu(0).pci);
  rig.node.write(port / "vendor", vendor);
  rig.node.write(port / "max_link_width", "16");
}

void add_narrow_network_card(const Rig& rig) {
  rig.node.add_device("0000:c0:00.0", "0x15b3", "0x020700", "0x1021");
  rig.node.write(standin::Node::device_folder("0000:c0:00.0") / "current_link_width", "4");
}

void use_nvlink5_counters() {
  change_gpu(0, [](auto& gpu) {
    gpu.failures = {{"field 161", NVML_ERROR_NOT_SUPPORTED},
                    {"field 162", NVML_ERROR_NOT_SUPPORTED},
                    {"field 163", NVML_ERROR_NOT_SUPPORTED}};
    gpu.field_values[recent::kNvlinkFailedRecoveries] = 0;
  });
}

void use_c2c(unsigned links_up) {
  change_gpu(0, [&](auto& gpu) {
    gpu.width = gpu.max_width = 1;
    gpu.field_values[NVML_FI_DEV_C2C_LINK_COUNT] = 10;
    gpu.field_values[NVML_FI_DEV_C2C_LINK_GET_STATUS] = links_up;
  });
}

void set_replays(std::uint64_t count) {
  change_gpu(0, [&](auto& gpu) { gpu.field_values[NVML_FI_DEV_PCIE_REPLAY_COUNTER] = count; });
}

const std::vector<Situation> kTable{
    {.name = "IdleLinkThatSpeedsUpPasses",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.generation = 1; }); },
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.generation = 5; }); },
     .verdict = Verdict::pass},
    {.name = "IdleLinkPassesAProbe",
     .plan = Plan::probe,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.generation = 1; }); },
     .verdict = Verdict::pass},
    {.name = "SlowUnderTrafficFails",
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.generation = 2; }); },
     .verdict = Verdict::fail,
     .code = "pcie-generation",
     .action = Action::inspect,
     .says = "generation 2, where card and slot can do generation 5"},
    {.name = "NarrowerThanItsSlotFails",
     .gpus = 2,
     .plan = Plan::probe,
     .given = [](Rig&) { change_gpu(1, [](auto& gpu) { gpu.width = 8; }); },
     .verdict = Verdict::fail,
     .code = "pcie-width",
     .action = Action::inspect,
     .blamed = 1,
     .says = "x8, where card and slot can do x16"},
    {.name = "SysfsShowsTheWidthThatNvmlHides",
     .plan = Plan::probe,
     .given =
         [](Rig& rig) {
           add_port(rig, "0x8086");
           change_gpu(0, [](auto& gpu) { gpu.width = gpu.max_width = 8; });
         },
     .verdict = Verdict::fail,
     .code = "pcie-width",
     .action = Action::inspect},
    {.name = "VirtualPortSaysNothingOfTheSlot",
     .plan = Plan::probe,
     .given =
         [](Rig& rig) {
           add_port(rig, "0x1b36");
           change_gpu(0, [](auto& gpu) { gpu.width = gpu.max_width = 8; });
         },
     .verdict = Verdict::warn,
     .code = "pcie-slot",
     .action = Action::fix_configuration},
    {.name = "NarrowSlotWarnsAndShowsHowToDeclareIt",
     .plan = Plan::standard,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.width = gpu.max_width = 8; }); },
     .during = [] {},
     .verdict = Verdict::warn,
     .code = "pcie-slot",
     .action = Action::fix_configuration,
     .says = R"("platform": {"slot_width": 8})"},
    {.name = "NarrowSlotFailsAcceptance",
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.width = gpu.max_width = 8; }); },
     .verdict = Verdict::fail,
     .code = "pcie-slot",
     .action = Action::fix_configuration},
    {.name = "OlderSlotWarns",
     .plan = Plan::standard,
     .given = [](Rig&) { change_gpu(0, [](auto& gpu) { gpu.generation = gpu.max_generation = 4; }); },
     .during = [] {},
     .verdict = Verdict::warn,
     .code = "pcie-slot",
     .action = Action::fix_configuration,
     .says = R"("slot_generation": 4)"},
    {.name = "NarrowerThanDeclaredFails",
     .plan = Plan::standard,
     .given =
         [](Rig& rig) {
           rig.add_layer(R"({"platform": {"slot_width": 16}})");
           change_gpu(0, [](auto& gpu) { gpu.width = gpu.max_width = 8; });
         },
     .verdict = Verdict::fail,
     .code = "pcie-width",
     .action = Action::inspect,
     .says = "platform declares x16"},
    {.name = "DeclaredNarrowSlotPasses",
     .given =
         [](Rig& rig) {
           rig.add_layer(R"({"platform": {"slot_width": 8}})");
           change_gpu(0, [](auto& gpu) { gpu.width = gpu.max_width = 8; });
         },
     .during = [] {},
     .verdict = Verdict::pass},
    {.name = "UnbridgedCardsPass",
     .gpus = 2,
     .given =
         [](Rig&) {
           change([](auto& node) {
             for (auto& gpu : node.gpus) {
               gpu.module = 0;
               gpu.name = "NVIDIA H100 PCIe";
               gpu.nvlinks = 12;
               gpu.nvlinks_down = first_links(12);
             }
           });
         },
     .verdict = Verdict::pass},
    {.name = "LoneModuleWithEveryLinkDownPasses",
     .given =
         [](Rig&) {
           change_gpu(0, [](auto& gpu) {
             gpu.nvlinks = 18;
             gpu.nvlinks_down = first_links(18);
           });
         },
     .verdict = Verdict::pass},
    {.name = "OneLinkDownOnABoardFails",
     .gpus = 8,
     .plan = Plan::probe,
     .given = [](Rig&) { change_gpu(3, [](auto& gpu) { gpu.nvlinks_down = {11}; }); },
     .verdict = Verdict::fail,
     .code = "nvlink-down",
     .action = Action::inspect,
     .blamed = 3,
     .says = "17 of 18 NVLinks are up; down: 11"},
    {.name = "OneLinkDownOnAFourGpuBoardFails",
     .gpus = 4,
     .plan = Plan::probe,
     .given = [](Rig&) { change_gpu(3, [](auto& gpu) { gpu.nvlinks_down = {0}; }); },
     .verdict = Verdict::fail,
     .code = "nvlink-down",
     .action = Action::inspect,
     .blamed = 3},
    {.name = "NoLinkUpOnABoardFails",
     .gpus = 8,
     .plan = Plan::probe,
     .given =
         [](Rig&) {
           change([](auto& node) {
             for (auto& gpu : node.gpus) {
               gpu.nvlinks_down = first_links(18);
             }
           });
         },
     .verdict = Verdict::fail,
     .code = "nvlink-down",
     .action = Action::inspect,
     .blamed = kAnyGpu,
     .says = "0 of 18"},
    {.name = "TwoModulesOfABoardInAVirtualMachinePass",
     .gpus = 2,
     .given =
         [](Rig&) {
           change([](auto& node) {
             for (auto& gpu : node.gpus) {
               gpu.nvlinks_down = first_links(12);
             }
           });
         },
     .verdict = Verdict::pass},
    {.name = "FewerLinksThanDeclaredFail",
     .given = [](Rig& rig) { rig.add_layer(R"({"platform": {"nvlinks": 18}})"); },
     .verdict = Verdict::fail,
     .code = "nvlink-down",
     .action = Action::inspect},
    {.name = "LinkThatDropsUnderLoadFails",
     .gpus = 2,
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.nvlinks_down = {4}; }); },
     .verdict = Verdict::fail,
     .code = "nvlink-down",
     .action = Action::reset},
    {.name = "NvlinkErrorsWarnInService",
     .gpus = 2,
     .plan = Plan::standard,
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.field_values[NVML_FI_DEV_NVLINK_ERROR_DL_CRC] = 5000; }); },
     .verdict = Verdict::warn,
     .code = "nvlink-errors",
     .action = Action::inspect},
    {.name = "NewerLinkCountersAreUsed",
     .gpus = 2,
     .given = [](Rig&) { use_nvlink5_counters(); },
     .during = [] { change_gpu(0, [](auto& gpu) { gpu.field_values[recent::kNvlinkFailedRecoveries] = 1; }); },
     .verdict = Verdict::fail,
     .code = "nvlink-recovery",
     .action = Action::reset},
    {.name = "ChipToChipPlatformIgnoresPcie",
     .given = [](Rig&) { use_c2c(10); },
     .during = [] {},
     .verdict = Verdict::pass},
    {.name = "ChipToChipLinkDownFails",
     .given = [](Rig&) { use_c2c(9); },
     .verdict = Verdict::fail,
     .code = "c2c-down",
     .action = Action::inspect,
     .says = "9 of 10"},
    {.name = "MissingSwitchFails",
     .gpus = 8,
     .given = [](Rig& rig) { rig.add_layer(R"({"platform": {"nvswitches": 6}})"); },
     .verdict = Verdict::fail,
     .code = "nvswitch-missing",
     .action = Action::inspect,
     .blamed = kNode},
    {.name = "NarrowNetworkCardFails",
     .given =
         [](Rig& rig) {
           add_narrow_network_card(rig);
           rig.add_layer(R"({"platform": {"network_cards": 1, "network_card_width": 16}})");
         },
     .verdict = Verdict::fail,
     .code = "network-card-width",
     .action = Action::inspect,
     .blamed = kNode,
     .says = "0000:c0:00.0 runs at x4"},
    {.name = "ManagementCardBesideTheDeclaredOnesPasses",
     .given =
         [](Rig& rig) {
           add_narrow_network_card(rig);
           rig.node.add_device("0000:d0:00.0", "0x15b3", "0x020700", "0x1021");
           rig.add_layer(R"({"platform": {"network_cards": 1, "network_card_width": 16}})");
         },
     .verdict = Verdict::pass},
    {.name = "OldReplaysPass", .given = [](Rig&) { set_replays(40000); }, .during = [] {}, .verdict = Verdict::pass},
    {.name = "GrowingReplaysFail",
     .given = [](Rig&) { set_replays(40000); },
     .during = [] { set_replays(40900); },
     .verdict = Verdict::fail,
     .code = "pcie-replays",
     .action = Action::inspect,
     .says = "rose by 900"},
    {.name = "SiteSetsTheReplayRate",
     .given = [](Rig& rig) { rig.add_layer(R"({"limits": {"health.links.pcie_replay_rate": {"max": 1000}}})"); },
     .during = [] { set_replays(900); },
     .verdict = Verdict::pass},
    {.name = "CounterThatFallsIsADiscontinuity",
     .given = [](Rig&) { set_replays(900); },
     .during = [] { set_replays(0); },
     .verdict = Verdict::warn,
     .code = "counter-reset",
     .says = "fell from 900 to 0"},
    {.name = "ReplaysSinceTheLastRunFail",
     .given =
         [](Rig& rig) {
           rig.run();
           rig.since_last_run();
           set_replays(900);
         },
     .verdict = Verdict::fail,
     .code = "pcie-replays",
     .action = Action::inspect},
};

ASSAY_SITUATIONS(Links, kTable);

}  // namespace
}  // namespace assay::selftest
