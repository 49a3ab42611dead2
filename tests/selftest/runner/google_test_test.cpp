#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

const std::string kWithXml = "gpu-assay-checks --gtest_output=xml:out.xml";

TEST(ChecksAlone, ListsAndRunsOneCaseForEachCheckAndGpu) {
  Suite suite(2);
  const Ended listed = suite.run("gpu-assay-checks --gtest_list_tests");
  EXPECT_EQ(listed.code, 0);
  EXPECT_THAT(listed.output, HasSubstr("memory.first.\n  gpu0\n  gpu1\n"));
  EXPECT_THAT(suite.begun(), IsEmpty());
  EXPECT_EQ(suite.run("gpu-assay-checks").code, 0);
  EXPECT_EQ(suite.begun().size(), 16U);
}

TEST(ChecksAlone, ARaisedLimitIsAFailedAssertionOfThatCaseAlone) {
  Suite suite;
  suite.variables["ASSAY_THRESHOLDS"] =
      suite.folder.write("site.json", R"({"limits": {"memory.first.rate": {"min": 125, "unit": "GB/s"}}})");
  const Ended ended = suite.run(kWithXml);
  EXPECT_EQ(ended.code, 1);
  EXPECT_THAT(ended.output, HasSubstr("[  FAILED  ] 1 test, listed below:\n[  FAILED  ] memory.first.gpu0"));
  EXPECT_THAT(read_file(suite.folder / "out.xml"), testing::ContainsRegex("<failure message=.*100.2.*125.*site.json"));
}

TEST(ChecksAlone, PropertiesKeepTheirFractions) {
  Suite suite;
  ASSERT_EQ(suite.run(kWithXml).code, 0);
  EXPECT_THAT(read_file(suite.folder / "out.xml"), HasSubstr(R"(name="memory.first.rate" value="100.25")"));
}

TEST(ChecksAlone, SelectingNothingOrOnlySkipsIsAnError) {
  Suite suite;
  suite.script = "memory*=skip";
  EXPECT_EQ(suite.run("gpu-assay-checks --gtest_filter=nothing").code, 2);
  EXPECT_EQ(suite.run("gpu-assay-checks --gtest_filter=memory.*").code, 2);
  EXPECT_EQ(suite.run("gpu-assay-checks --gtest_fliter=memory.*").code, 2);
  EXPECT_EQ(suite.run("gpu-assay-checks").code, 0);
}

TEST(ChecksAlone, WithNoGpuEveryCaseFailsAndNoneIsSkipped) {
  Suite suite(0);
  const Ended ended = suite.run(kWithXml);
  EXPECT_EQ(ended.code, 2);
  EXPECT_THAT(ended.last_line(), StartsWith("ERROR"));
  EXPECT_THAT(read_file(suite.folder / "out.xml"), HasSubstr(R"(<testsuites tests="9" failures="9")"));
}

TEST(ChecksAlone, ACrashOrEarlyExitLeavesNoPassAndNoOldReport) {
  Suite suite;
  for (const std::string action : {"crash", "exit"}) {
    suite.script = "";
    ASSERT_EQ(suite.run(kWithXml).code, 0);
    suite.script = "memory.second*=" + action;
    EXPECT_NE(suite.run(kWithXml).code, 0) << action;
    EXPECT_FALSE(std::filesystem::exists(suite.folder / "out.xml")) << action;
  }
}

TEST(ChecksAlone, ARepeatDoesNotClearAFailure) {
  Suite suite;
  suite.script = "memory.first*=mismatch-once";
  EXPECT_EQ(suite.run(kWithXml + " --gtest_repeat=2").code, 1);
  EXPECT_THAT(read_file(suite.folder / "out.xml"), HasSubstr("a scripted wrong result"));
}

}  // namespace
}  // namespace assay::selftest
