// The shipped programs, health checks and threshold files on a stand-in node of eight GPUs.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "harness/support/installation.hpp"
#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

using standin::change_gpu;

constexpr int kGpuIsLost = 15;

std::string shipped(const std::string& arguments) {
  return (program_folder().parent_path() / "bin" / "gpu-assay").string() + " " + arguments;
}

std::string platform(const std::string& name) {
  return source_folder() / "thresholds" / "platforms" / (name + ".json");
}

void fail_every_call(int place, int status) {
  change_gpu(place, [&](auto& gpu) { gpu.failures["*"] = status; });
}

TEST(WholeNode, AHealthyBoardPassesAProbeUnderItsPlatformFile) {
  Suite suite(8);
  const Ended probe = suite.run(shipped("run --plan probe --thresholds " + platform("hgx-h100-8")));
  EXPECT_EQ(probe.code, 0) << probe.output;
  EXPECT_EQ(suite.reports().verdict, "PASS") << probe.output;
  EXPECT_EQ(suite.reports().cases("PASS").size(), 3U + 3 * 8);
}

TEST(WholeNode, ALostGpuIsNamedAndTheOthersAreJudged) {
  Suite suite(8);
  fail_every_call(0, kGpuIsLost);
  const Ended probe = suite.run(shipped("run --plan probe"));
  EXPECT_EQ(probe.code, 1);
  EXPECT_THAT(probe.last_line(), testing::AllOf(StartsWith("FAIL GPU 0000:18:00.0"), HasSubstr("reboot")));
  EXPECT_THAT(suite.reports().cases("FAIL"), ElementsAre("health.inventory.node"));
  EXPECT_EQ(suite.reports().cases("PASS").size(), 2U + 3 * 7);
}

TEST(WholeNode, SelectingALostGpuFailsAndSelectingAnotherDoesNot) {
  Suite suite(8);
  fail_every_call(3, kGpuIsLost);
  EXPECT_THAT(suite.run(shipped("run --plan probe --gpu 2 --gpu 3")).last_line(), StartsWith("FAIL GPU 0000:42:00.0"));
  EXPECT_EQ(suite.run(shipped("run --plan probe --gpu 2")).code, 0);
}

TEST(WholeNode, AHungGpuIsNamedWithItsCallAndTheOthersAreJudged) {
  Suite suite(8);
  suite.variables["ASSAY_DRIVER_TIMEOUT"] = "3";
  change_gpu(5, [](auto& gpu) { gpu.failures["nvmlDeviceGetHandle"] = standin::kHang; });
  const Ended probe = suite.run(shipped("run --plan probe"));
  EXPECT_EQ(probe.code, 1);
  EXPECT_THAT(probe.last_line(), StartsWith("FAIL GPU 0000:5e:00.0"));
  EXPECT_THAT(probe.output, HasSubstr("nvmlDeviceGetHandleByIndex_v2 did not return"));
  EXPECT_EQ(suite.reports().cases("PASS").size(), 2U + 3 * 7);
}

TEST(WholeNode, AGpuThatHangsUnderLoadFailsAlone) {
  Suite suite(8);
  suite.variables["ASSAY_DRIVER_TIMEOUT"] = "3";
  suite.script = "memory.first.gpu2=hold";
  const auto run = suite.start("gpu-assay run --plan quick");
  ASSERT_TRUE(suite.holds());
  fail_every_call(2, standin::kHang);
  suite.release();
  const Ended ended = run->wait();
  EXPECT_EQ(ended.code, 1);
  EXPECT_THAT(ended.last_line(), StartsWith("FAIL GPU 2: The GPU does not answer"));
  EXPECT_THAT(suite.reports().cases("FAIL"), ElementsAre("memory.first.gpu2", "memory.second.gpu2"));
  EXPECT_THAT(suite.reports().cases("ERROR"), IsEmpty());
}

TEST(WholeNode, TheRightSerialIsBlamedWhenTheOrdersDisagree) {
  Suite suite(8);
  suite.variables["CUDA_VISIBLE_DEVICES"] = "7,6,5,4,3,2,1,0";
  standin::change([](auto& node) { node.cuda_reversed = true; });
  change_gpu(1, [](auto& gpu) { gpu.thermal_margin = -4; });
  EXPECT_EQ(suite.run(shipped("run --plan probe")).code, 1);
  EXPECT_THAT(suite.reports().cases("FAIL"), ElementsAre("health.thermal.gpu1"));
  for (const auto& gpu : nlohmann::json::parse(suite.reports().json).value("gpus", nlohmann::json())) {
    EXPECT_EQ(gpu["verdict"] == "FAIL", gpu["serial"] == standin::gpu(1).serial) << gpu["serial"];
  }
}

TEST(WholeNode, AReportJudgesANarrowSlotAgainOnceItIsDeclared) {
  Suite suite;
  change_gpu(0, [](auto& gpu) { gpu.width = gpu.max_width = 8; });
  EXPECT_THAT(suite.run(shipped("run --plan probe")).last_line(), StartsWith("WARN"));
  EXPECT_THAT(
      suite.run(shipped("report assay-runs/latest --out again --thresholds " + platform("slot-x8"))).last_line(),
      StartsWith("PASS"));
}

TEST(WholeNode, SinceJudgesWhatHappenedAfterAnEarlierRun) {
  Suite suite;
  ASSERT_EQ(suite.run(shipped("run --plan probe --out before")).code, 0);
  standin::log(standin::xid_line(0, 48));
  change_gpu(0, [](auto& gpu) { gpu.field_values[94] = 5000; });  // PCIe replays
  EXPECT_THAT(suite.run(shipped("run --plan probe")).last_line(), StartsWith("WARN GPU 0: Pre-existing"));
  EXPECT_EQ(suite.run(shipped("run --plan probe --since before")).code, 1);
  EXPECT_THAT(suite.reports().cases("FAIL"), ElementsAre("health.links.node", "health.events.node"));
}

TEST(LogCommand, GivesEachEventItsVerdictAndActionInJson) {
  Suite suite;
  suite.folder.write("dmesg",
                     fmt::format("[1.0] {0}\n[2.0] {0}\n[3.0] NVRM: GPU 0000:3b:00.0: GPU has fallen off the bus.\n",
                                 standin::xid_line(0, 13)));
  const Ended ended = suite.run("gpu-assay log dmesg --json");
  EXPECT_EQ(ended.code, 1);
  const auto json = nlohmann::json::parse(ended.output);
  EXPECT_EQ(json["verdict"], "FAIL");
  const auto summary = [&](int index) {
    const auto& event = json["events"].at(index);
    return nlohmann::json{event["xid"], event["pci"], event["count"], event["verdict"], event["action"]}.dump();
  };
  EXPECT_EQ(summary(0), R"([13,"0000:18:00.0",2,"PASS","none"])");
  EXPECT_EQ(summary(1), R"([null,"0000:3b:00.0",1,"FAIL","reboot"])");
}

TEST(LogCommand, JudgesByTheServicePolicyUnlessStrict) {
  Suite suite;
  suite.folder.write("dmesg", standin::xid_line(0, 94));
  EXPECT_THAT(suite.run("gpu-assay log dmesg").last_line(), StartsWith("WARN 0000:18:00.0: Xid 94"));
  EXPECT_EQ(suite.run("gpu-assay log dmesg --strict").code, 1);
}

TEST(LogCommand, ReadsStandardInputAndRefusesAnEmptyOne) {
  Suite suite;
  const std::string program = scripted_programs() / "gpu-assay";
  suite.folder.write("piped", fmt::format("cat \"$1\" | '{}' log -\n", program));
  suite.folder.write("dmesg", standin::xid_line(0, 79));
  EXPECT_EQ(suite.run("/bin/sh piped dmesg").code, 1);
  EXPECT_EQ(suite.run("/bin/sh piped /dev/null").code, 2);
}

}  // namespace
}  // namespace assay::selftest
