#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

TEST(Options, BadInputIsRefusedBeforeAnyLoadAndLeavesNothing) {
  Suite suite(2);
  suite.folder.write("typo.json", R"({"limits": {"memory.first.rat": {"min": 1, "unit": "GB/s"}}})");
  for (const auto& [arguments, reason] :
       std::map<std::string, std::string>{{"--plan quik", "did you mean 'quick'"},
                                          {"--check memory.frist", "did you mean 'memory.first'"},
                                          {"--check node.siblings", "select those"},
                                          {"--plan probe --check memory.first", "--plan quick"},
                                          {"--gpu 2", "matches none"},
                                          {"--gpu GPU-", "matches several"},
                                          {"--set memory.first.byts=1", "did you mean 'memory.first.bytes'"},
                                          {"--set memory.first.bytes", "CHECK.PARAM=VALUE"},
                                          {"--set memory.first.bytes=0", "below the minimum"},
                                          {"--set memory.first.bytes=1TiB", "memory.first: bytes is more than"},
                                          {"--plan probe --duration 1h", "no effect"},
                                          {"--duration long", "not a duration"},
                                          {"--seed -1", "not a whole number"},
                                          {"--since yesterday", "neither a run folder nor a time"},
                                          {"--thresholds typo.json", "memory.first.rate"},
                                          {"--thresholds absent.json", "absent.json"},
                                          {"--plan acceptance", "--expect-gpus"},
                                          {"--resume .", "not a run folder"},
                                          {"--resume . --plan quick", "cannot go with --resume"},
                                          {"--plan quick --plan probe", "--plan"},
                                          {"--frobnicate", "--frobnicate"}}) {
    const Ended ended = suite.run("gpu-assay run " + arguments);
    EXPECT_EQ(ended.code, 2) << arguments;
    EXPECT_THAT(ended.output, testing::AllOf(StartsWith("ERROR"), HasSubstr(reason))) << arguments;
  }
  EXPECT_THAT(suite.begun(), IsEmpty());
  EXPECT_FALSE(std::filesystem::exists(suite.folder / "assay-runs"));
}

TEST(Options, BadInputIsNamedOnANodeWithNoGpuToo) {
  Suite suite(0);
  EXPECT_THAT(suite.run("gpu-assay run --set memory.first.bytes=1TiB").output, HasSubstr("more than the GPU has"));
  EXPECT_THAT(suite.run("gpu-assay run --thresholds absent.json").output, HasSubstr("absent.json"));
}

TEST(Options, ASelectionRunsNothingElseAndIsPartial) {
  Suite suite(4);
  EXPECT_EQ(suite.run("gpu-assay run --gpu 3 --gpu 1 --check *.second").code, 0);
  EXPECT_THAT(suite.begun(), testing::UnorderedElementsAre("memory.second.gpu1", "memory.second.gpu3"));
  EXPECT_EQ(suite.reports().partial.size(), 2U);
  EXPECT_THAT(suite.reports().json, Not(HasSubstr(standin::gpu(0).uuid)));
}

TEST(Options, AChangedWorkloadWarnsIsPartialAndIsStillVerified) {
  Suite suite;
  suite.script = "*first*=slow";
  EXPECT_EQ(suite.run("gpu-assay run --set memory.first.bytes=7").code, 0);
  EXPECT_THAT(suite.reports().cases("WARN"), ElementsAre("memory.first.gpu0"));
  EXPECT_THAT(suite.reports().partial, Contains(HasSubstr("memory.first.bytes")));
  suite.script = "*first*=mismatch";
  EXPECT_EQ(suite.run("gpu-assay run --set memory.first.bytes=7").code, 1);
}

TEST(Options, VariablesAreDefaultsThatTheCommandLineOverrides) {
  Suite suite(3);
  suite.variables["ASSAY_PLAN"] = "Probe";
  suite.variables["ASSAY_GPU"] = "0, 2";
  suite.variables["ASSAY_CHECK"] = "nothing";
  EXPECT_EQ(suite.run("gpu-assay run --check *.gpu").code, 0);
  EXPECT_THAT(suite.begun(), testing::UnorderedElementsAre("health.gpu.gpu0", "health.gpu.gpu2"));
}

TEST(Options, AnEarlierRunIsNeverOverwritten) {
  Suite suite;
  ASSERT_EQ(suite.run("gpu-assay run --plan probe --out kept").code, 0);
  const std::string before = suite.reports("kept").json;
  const Ended ended = suite.run("gpu-assay run --plan probe --out kept");
  EXPECT_EQ(ended.code, 2);
  EXPECT_THAT(ended.output, HasSubstr("not empty"));
  EXPECT_EQ(suite.reports("kept").json, before);
}

TEST(Options, AnUnwritableFolderIsAnErrorBeforeAnyLoad) {
  Suite suite;
  for (const std::string option : {"--out trace/run", "--runs trace", "--out /proc/assay-run"}) {
    const Ended ended = suite.run("gpu-assay run " + option);
    EXPECT_EQ(ended.code, 2) << option;
    EXPECT_THAT(ended.last_line(), StartsWith("ERROR")) << option;
  }
  EXPECT_THAT(suite.begun(), IsEmpty());
}

}  // namespace
}  // namespace assay::selftest
