#include <set>

#include "harness/journal/journal.hpp"
#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

TEST(Run, AHealthyNodePassesEverywhere) {
  Suite suite(2);
  const Ended ended = suite.run("gpu-assay run");
  EXPECT_EQ(ended.code, 0) << ended.output;
  EXPECT_THAT(ended.last_line(), StartsWith("PASS"));
  EXPECT_THAT(ended.output, Not(HasSubstr("\x1b")));
  const Reports reports = suite.reports();
  EXPECT_EQ(reports.cases("PASS").size(), 16U);
  EXPECT_TRUE(reports.complete);
  EXPECT_THAT(reports.partial, IsEmpty());
  EXPECT_EQ(reports.junit_failures + reports.junit_errors, 0);
}

TEST(Run, OneWrongValueFailsThatGpuAlone) {
  Suite suite(8);
  suite.script = "memory.second.gpu5=mismatch";
  const Ended ended = suite.run("gpu-assay run --plan quick");
  EXPECT_EQ(ended.code, 1);
  EXPECT_THAT(ended.last_line(), StartsWith("FAIL GPU 5:"));
  EXPECT_THAT(suite.reports().cases("FAIL"), ElementsAre("memory.second.gpu5"));
  EXPECT_EQ(suite.reports().junit_failures, 1);
}

TEST(Run, ARaisedLimitFailsItsCaseAloneAndReportAgrees) {
  Suite suite;
  suite.folder.write("site.json", R"({"limits": {"memory.first.rate": {"min": 125, "unit": "GB/s"}}})");
  const Ended ended = suite.run("gpu-assay run --thresholds site.json");
  EXPECT_EQ(ended.code, 1);
  for (const std::string& text :
       {ended.output, suite.reports().json, read_file(suite.folder / "assay-runs/latest/junit.xml")}) {
    EXPECT_THAT(text, testing::AllOf(HasSubstr("100.2"), HasSubstr("125"), HasSubstr("site.json"),
                                     HasSubstr(standin::gpu(0).pci)));
  }
  EXPECT_THAT(suite.reports().cases("FAIL"), ElementsAre("memory.first.gpu0"));
  const Ended again = suite.run("gpu-assay report assay-runs/latest");
  EXPECT_EQ(again.code, 1);
  EXPECT_EQ(again.last_line(), ended.last_line());
}

TEST(Run, WithNoGpuThereIsOneErrorAndValidReports) {
  Suite suite(0);
  const Ended ended = suite.run("gpu-assay run");
  EXPECT_EQ(ended.code, 2);
  EXPECT_THAT(ended.last_line(), StartsWith("ERROR"));
  EXPECT_EQ(suite.reports().run_findings.size(), 1U);
  EXPECT_EQ(suite.reports().junit_errors, 1);
  EXPECT_EQ(suite.reports().junit_passes, 0);
  EXPECT_THAT(suite.run("gpu-assay list").output, HasSubstr("bytes=1GiB"));
}

TEST(Run, NothingButSkipsIsAnError) {
  Suite suite;
  suite.script = "*=skip";
  EXPECT_EQ(suite.run("gpu-assay run --plan quick").code, 2);
  suite.script = "memory.first*=skip";
  EXPECT_EQ(suite.run("gpu-assay run --plan quick").code, 0);
}

TEST(Run, ACaseThatMeasuresNothingOrThrowsIsAnError) {
  Suite suite;
  suite.script = "memory.first*=idle memory.second*=throw";
  EXPECT_EQ(suite.run("gpu-assay run --plan quick").code, 2);
  EXPECT_THAT(suite.reports().cases("ERROR"), ElementsAre("memory.first.gpu0", "memory.second.gpu0"));
}

TEST(Run, AMissingLibraryIsAnErrorOfItsCheckAloneAndIsToldFirst) {
  Suite suite;
  suite.script = "compute.library=missing";
  const Ended ended = suite.run("gpu-assay run");
  EXPECT_EQ(ended.code, 2);
  EXPECT_LT(ended.output.find("libassay-absent.so"), ended.output.find("PASS"));
  EXPECT_THAT(suite.reports().cases("ERROR"), ElementsAre("compute.library.gpu0"));
  EXPECT_EQ(suite.reports().cases("PASS").size(), 8U);
}

TEST(Run, GoogleTestsVariablesDoNotReachTheWorkers) {
  Suite suite;
  suite.variables["GTEST_FILTER"] = "nothing";
  suite.variables["GTEST_SHUFFLE"] = "1";
  EXPECT_EQ(suite.run("gpu-assay run").code, 0);
}

TEST(Run, EachGpuHasOneWorkerThatSeesNoOther) {
  Suite suite(2);
  ASSERT_EQ(suite.run("gpu-assay run --plan quick").code, 0);
  std::set<int> workers;
  for (const TraceLine& line : suite.trace("begin")) {
    if (line.name.ends_with("gpu1")) {
      workers.insert(line.process);
      EXPECT_EQ(line.detail, standin::gpu(1).uuid);
    }
  }
  EXPECT_EQ(workers.size(), 1U);
}

TEST(Run, OnChipChecksRunSideBySide) {
  Suite suite(4);
  suite.script = "memory.first*=hold";
  const auto run = suite.start("gpu-assay run --plan quick");
  EXPECT_TRUE(suite.holds(4));
  suite.release();
  EXPECT_EQ(run->wait().code, 0);
}

TEST(Run, HostChecksTakeTurns) {
  Suite suite(4);
  suite.script = "*=linger";
  ASSERT_EQ(suite.run("gpu-assay run --check transfer").code, 0);
  const auto trace = suite.trace();
  ASSERT_EQ(trace.size(), 8U);
  for (std::size_t line = 0; line < trace.size(); line += 2) {
    EXPECT_EQ(trace[line].name, trace[line + 1].name);
  }
}

TEST(Run, TheWorkerOfAllGpusHasThemToItself) {
  Suite suite(2);
  suite.script = "peer.all*=hold";
  const auto run = suite.start("gpu-assay run");
  ASSERT_TRUE(suite.holds());
  EXPECT_EQ(suite.processes().size(), 3U) << "the supervisor, the monitor and one worker";
  EXPECT_EQ(suite.trace("begin").back().detail, standin::gpu(0).uuid + "," + standin::gpu(1).uuid);
  suite.release();
  EXPECT_EQ(run->wait().code, 0);
}

TEST(Run, ABarrierBringsTheOthersPayloadsAndDoesNotWaitForTheDead) {
  Suite suite(3);
  suite.script = "node.meet.gpu1=crash node.meet.gpu2=linger";
  EXPECT_EQ(suite.run("gpu-assay run --check node.meet").code, 2);
  std::map<std::string, std::string> met;
  for (const TraceLine& line : suite.trace("met")) {
    met[line.name] = line.detail;
  }
  EXPECT_EQ(met, (std::map<std::string, std::string>{{"node.meet.gpu0", "[2]"}, {"node.meet.gpu2", "[0]"}}));
}

TEST(Run, ASecondRunOnTheSameGpuIsBusyOrWaits) {
  Suite suite(2);
  suite.script = "memory.first.gpu0=hold";
  const auto first = suite.start("gpu-assay run --plan quick --gpu 0 --out first");
  ASSERT_TRUE(suite.holds());
  suite.script = "";
  EXPECT_EQ(suite.run("gpu-assay run --plan probe").code, 0);
  EXPECT_EQ(suite.run("gpu-assay-checks --gtest_filter=memory.first.gpu0").code, 2);
  const Ended busy = suite.run("gpu-assay run --plan quick");
  EXPECT_EQ(busy.code, 2);
  EXPECT_THAT(busy.last_line(), HasSubstr("Busy"));
  EXPECT_THAT(suite.reports().cases("ERROR"), ElementsAre("memory.first.gpu0", "memory.second.gpu0"));

  const auto patient = suite.start("gpu-assay run --plan quick --wait-idle 1min");
  suite.release();
  EXPECT_EQ(first->wait().code, 0);
  EXPECT_EQ(patient->wait().code, 0);
}

TEST(Run, AnotherProcessOnTheGpuMakesActiveCasesBusyAndNeverFail) {
  Suite suite;
  standin::change_gpu(0, [](standin::Gpu& gpu) { gpu.processes = {{.pid = 1, .bytes = 60ULL << 30}}; });
  EXPECT_EQ(suite.run("gpu-assay run --plan quick").code, 2);
  EXPECT_THAT(suite.reports().cases("ERROR"), ElementsAre("memory.first.gpu0", "memory.second.gpu0"));
  EXPECT_THAT(suite.begun(), testing::Each(StartsWith("health.")));
}

TEST(Run, SinceTakesTheEndOfAnEarlierRun) {
  Suite suite;
  ASSERT_EQ(suite.run("gpu-assay run --plan probe").code, 0);
  const Path first = std::filesystem::canonical(suite.folder / "assay-runs/latest");
  ASSERT_EQ(suite.run("gpu-assay run --plan probe --since assay-runs/latest").code, 0);
  const RunPlan second = read_plan(suite.folder / "assay-runs/latest");
  EXPECT_EQ(second.since_run, first);
  EXPECT_GE(second.since, read_plan(first).started);
  EXPECT_LE(second.since, second.started);
}

TEST(Run, ALostGpuIsRememberedUntilARunStatesTheNewCount) {
  Suite suite(3);
  const auto remembered_by = [&](const std::string& options) {
    suite.run("gpu-assay run --plan probe" + options);
    return read_plan(suite.folder / "assay-runs/latest").last_run_gpus;
  };
  EXPECT_EQ(remembered_by(""), std::nullopt);
  suite.node.unplug(2);
  EXPECT_EQ(remembered_by(""), 3);
  EXPECT_EQ(remembered_by(" --expect-gpus 2"), 3);
  EXPECT_EQ(remembered_by(""), 2);
}

}  // namespace
}  // namespace assay::selftest
