#include <csignal>

#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

TEST(Ctest, RunsEachCaseOnceAndLeavesAWholeRun) {
  Suite suite(2);
  const Ended ended = suite.ctest();
  EXPECT_EQ(ended.code, 0) << ended.output;
  EXPECT_THAT(ended.output, testing::ContainsRegex("100% tests passed.* out of 18\n"));
  EXPECT_THAT(ended.output, HasSubstr("\nPASS: 2 GPUs"));
  EXPECT_EQ(suite.begun().size(), 16U);
  EXPECT_EQ(suite.trace("met").size(), 2U);
  EXPECT_TRUE(suite.reports().complete);
  EXPECT_THAT(suite.reports().partial, IsEmpty());
}

TEST(Ctest, ListsTheGpusAnewAtEveryCall) {
  Suite suite(2);
  EXPECT_THAT(suite.ctest("-N").output, HasSubstr("memory.first.gpu1"));
  suite.node.unplug(1);
  EXPECT_THAT(suite.run("ctest -N").output, Not(HasSubstr("gpu1")));
  EXPECT_FALSE(std::filesystem::exists(suite.folder / "assay-runs"));
}

TEST(Ctest, ARaisedLimitFailsThatTestAsAnAssertion) {
  Suite suite;
  suite.folder.write("site.json", R"({"limits": {"memory.first.rate": {"min": 125, "unit": "GB/s"}}})");
  suite.variables["ASSAY_THRESHOLDS"] = "site.json";
  suite.variables["ASSAY_PLAN"] = "quick";
  ASSERT_EQ(suite.run("gpu-assay ctest-dir elsewhere").code, 0);
  const Ended ended = suite.run("ctest --test-dir elsewhere --output-on-failure");
  EXPECT_NE(ended.code, 0);
  EXPECT_THAT(ended.output, HasSubstr("[  FAILED  ] memory.first.gpu0"));
  EXPECT_THAT(ended.output, HasSubstr("2 tests failed")) << "the case and the verdict";
  EXPECT_THAT(suite.reports("elsewhere/assay-runs/latest").cases("FAIL"), ElementsAre("memory.first.gpu0"));
}

TEST(Ctest, WithNoGpuIsRedAndSaysHowToRunTheSelftests) {
  Suite suite(0);
  const Ended ended = suite.ctest();
  EXPECT_NE(ended.code, 0);
  EXPECT_THAT(ended.output, HasSubstr("memory.first.gpu0 (Not Run)"));
  EXPECT_THAT(ended.output, HasSubstr("ERROR: No NVIDIA GPU"));
  EXPECT_THAT(ended.output, HasSubstr("ctest -L selftest"));
  EXPECT_EQ(suite.reports().junit_errors, 1);
  EXPECT_EQ(suite.reports().junit_passes, 0);
}

TEST(Ctest, TheSelftestsAloneMakeNoRun) {
  Suite suite;
  ASSERT_EQ(suite.run("gpu-assay ctest-dir .").code, 0);
  suite.folder.write("CTestTestfile.cmake",
                     read_file(suite.folder / "CTestTestfile.cmake") +
                         "add_test(own true)\nset_tests_properties(own PROPERTIES LABELS selftest)\n");
  const Ended ended = suite.run("ctest -L selftest");
  EXPECT_THAT(ended.output, testing::ContainsRegex("100% tests passed.* out of 1\n"));
  EXPECT_FALSE(std::filesystem::exists(suite.folder / "assay-runs"));
}

TEST(Ctest, ABadVariableIsRedAndReplacesLastNightsPass) {
  Suite suite;
  suite.variables["ASSAY_PLAN"] = "probe";
  ASSERT_EQ(suite.ctest().code, 0);
  suite.variables["ASSAY_PLAN"] = "porbe";
  const Ended ended = suite.run("ctest");
  EXPECT_NE(ended.code, 0);
  EXPECT_THAT(ended.output, HasSubstr("ASSAY_PLAN: 'porbe'"));
  EXPECT_EQ(suite.reports().verdict, "ERROR");
}

TEST(Ctest, AFilterMakesTheRunPartial) {
  Suite suite(2);
  suite.script = "compute.library=missing";
  EXPECT_EQ(suite.ctest("-L memory").code, 0);
  EXPECT_EQ(suite.reports().cases("PASS").size(), 4U);
  EXPECT_THAT(suite.reports().partial, ElementsAre(HasSubstr("4 of the 16")));
}

TEST(Ctest, SelectingNothingOrOnlySkipsIsRed) {
  Suite suite;
  suite.script = "memory*=skip";
  EXPECT_NE(suite.ctest("-R nomatch --no-tests=error").code, 0);
  EXPECT_NE(suite.run("ctest -L assay").code, 0);
  EXPECT_NE(suite.run("ctest -L health -FS assay").code, 0);
  const Ended skips = suite.run("ctest -L memory");
  EXPECT_NE(skips.code, 0);
  EXPECT_THAT(skips.output, HasSubstr("memory.first.gpu0 (Skipped)"));
}

TEST(Ctest, InParallelNoGpuAndNoHostCheckIsShared) {
  Suite suite(2);
  suite.script = "*=linger";
  ASSERT_EQ(suite.ctest("-j 8 --schedule-random").code, 0);
  std::vector<std::string> running;
  for (const TraceLine& line : suite.trace()) {
    if (line.event == "begin") {
      for (const std::string& other : running) {
        EXPECT_NE(other.back(), line.name.back()) << other << " overlaps " << line.name;
        EXPECT_FALSE(other.starts_with("transfer") || line.name.starts_with("transfer"));
      }
      running.push_back(line.name);
    } else if (line.event == "end") {
      std::erase(running, line.name);
    }
  }
  EXPECT_THAT(suite.begun().back(), StartsWith("burn"));
}

TEST(Ctest, MeasurementsSurviveALotOfOutput) {
  Suite suite;
  suite.script = "*=chatter";
  const Ended ended = suite.ctest("-V -R memory.first");
  EXPECT_THAT(ended.output, HasSubstr(R"(<CTestMeasurement type="numeric/double" name="rate">100.25<)"));
  EXPECT_THAT(read_file(suite.folder / "assay-runs/latest/junit.xml"), HasSubstr("rate 100.2"));
}

TEST(Ctest, ACrashExitOrHangIsRedAndComesBeforeCtestsTimeout) {
  Suite suite(3);
  suite.script = "*gpu0=crash *gpu1=exit *gpu2=hang";
  suite.variables["ASSAY_STALL"] = "3s";
  const Ended ended = suite.ctest("-R memory.first --timeout 1 -j 3");
  EXPECT_THAT(ended.output, HasSubstr("4 tests failed"));
  EXPECT_THAT(ended.output, Not(HasSubstr("Timeout")));
  EXPECT_EQ(suite.reports().cases("ERROR").size(), 3U);
}

TEST(Ctest, RepeatingUntilItPassesDoesNotClearAFailure) {
  Suite suite;
  suite.script = "*=mismatch";
  EXPECT_NE(suite.ctest("-R memory.first --repeat until-pass:3").code, 0);
  EXPECT_EQ(suite.begun().size(), 1U);
  suite.script = "";
  EXPECT_EQ(suite.run("ctest -R memory.first --repeat until-fail:3").code, 0);
  EXPECT_EQ(suite.begun().size(), 4U);
}

TEST(Ctest, StoppingCtestLeavesNoWorkerAndAReportThatIsNotGreen) {
  Suite suite;
  suite.script = "memory.second*=hang";
  ASSERT_EQ(suite.run("gpu-assay ctest-dir .").code, 0);
  const auto ctest = suite.start("ctest");
  ASSERT_TRUE(suite.holds());
  ctest->signal(SIGTERM);
  ctest->wait();
  ASSERT_TRUE(eventually([&] { return suite.processes().empty(); }));
  EXPECT_EQ(suite.reports().verdict, "ERROR");
  EXPECT_THAT(suite.reports().cases("PASS"), Contains("memory.first.gpu0"));
}

TEST(Ctest, AMovedInstallIsNeverWrittenTo) {
  Suite suite;
  const Path prefix = suite.folder / "pre$fix";
  std::filesystem::copy(scripted_programs().parent_path(), prefix, std::filesystem::copy_options::recursive);
  const auto entries = [&] { return std::ranges::distance(std::filesystem::recursive_directory_iterator(prefix)); };
  const auto before = entries();
  ASSERT_EQ(suite.run((prefix / "bin/gpu-assay").native() + " ctest-dir .").code, 0);
  EXPECT_EQ(suite.run("ctest -L memory").code, 0);
  EXPECT_EQ(entries(), before);
  std::filesystem::remove(prefix / "bin/gpu-assay-checks");
  EXPECT_NE(suite.run("ctest").code, 0);
}

TEST(Ctest, AnotherProjectsFolderIsLeftAlone) {
  Suite suite;
  suite.folder.write("CTestTestfile.cmake", "add_test(theirs true)\n");
  EXPECT_EQ(suite.run("gpu-assay ctest-dir .").code, 2);
  EXPECT_EQ(read_file(suite.folder / "CTestTestfile.cmake"), "add_test(theirs true)\n");
}

}  // namespace
}  // namespace assay::selftest
