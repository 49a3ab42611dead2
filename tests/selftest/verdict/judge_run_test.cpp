#include <gmock/gmock.h>

#include "harness/verdict/series.hpp"
#include "tests/selftest/common/property.hpp"
#include "tests/selftest/common/sample_run.hpp"

namespace assay::selftest {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;

const Finding kWrongSum{Verdict::fail, Action::inspect, kMismatch, "wrong sum"};

TEST(JudgeRun, AGoodRunPasses) {
  SampleRun run;
  run.measure("memory.bandwidth", 100);
  const Report report = run.judged();
  EXPECT_EQ(report.headline, "PASS: 1 GPU, 2 cases, plan standard");
  EXPECT_TRUE(report.complete);
  EXPECT_EQ(report.seconds, 5);
  EXPECT_EQ(report.gpus.at(0).verdict, Verdict::pass);
  EXPECT_THAT(report.partial, IsEmpty());
}

TEST(JudgeRun, OneWrongResultFailsThatGpuAlone) {
  SampleRun run(8);
  run.measure_each("compute.units", std::vector<double>(8, 0));
  run.cases[3].findings = {kWrongSum};
  const Report report = run.judged();
  EXPECT_EQ(report.headline, "FAIL GPU 3: wrong sum; inspect");
  for (const GpuReport& gpu : report.gpus) {
    EXPECT_EQ(gpu.verdict, gpu.gpu.index == 3 ? Verdict::fail : Verdict::pass);
  }
}

TEST(JudgeRun, ANodeWideCaseBlamesTheGpuThatItNames) {
  SampleRun run(2);
  run.measure("compute.units", 0).findings = {{Verdict::fail, Action::inspect, "peer", "slow pairs", "GPU-1"}};
  run.cases[0].id.gpu = run.plan.cases[0].id.gpu = "";
  const Report report = run.judged();
  EXPECT_EQ(report.gpus.at(0).verdict, Verdict::pass);
  EXPECT_EQ(report.gpus.at(1).verdict, Verdict::fail);
}

TEST(JudgeRun, AMissingResultSaysWhetherTheCaseStarted) {
  SampleRun run(2);
  run.measure_each("compute.units", {0, 0});
  run.others.emplace_back(CaseStarted{run.cases[0].id});
  run.cases.clear();
  const Report report = run.judged();
  EXPECT_EQ(report.verdict, Verdict::error);
  EXPECT_FALSE(report.complete);
  EXPECT_EQ(report.cases.at(0).findings.at(0).message, "compute.units started but left no result");
  EXPECT_EQ(report.cases.at(1).findings.at(0).message, "compute.units never started");
}

TEST(JudgeRun, ARunThatDidNotReachItsEndIsNeverGreen) {
  for (const Moment end : {Moment::began, Moment::stopped}) {
    SampleRun run;
    run.measure("compute.units", 0);
    run.end = end;
    EXPECT_EQ(run.judged().verdict, Verdict::error);
    EXPECT_FALSE(run.judged().complete);
  }
}

TEST(JudgeRun, ACleanRetryClearsNoFailure) {
  for (const Plan plan : {Plan::standard, Plan::burn_in}) {
    SampleRun run;
    run.plan.plan = plan;
    run.measure("compute.units", 1).findings = {kWrongSum};
    run.measure("compute.units", 0);
    EXPECT_EQ(run.judged().verdict, Verdict::fail);
  }
}

TEST(JudgeRun, OnlyAResumedBurnInClearsAnError) {
  SampleRun run;
  run.measure("compute.units", 0).findings = {{Verdict::error, Action::none, "stopped", "stopped"}};
  run.measure("compute.units", 0);
  EXPECT_EQ(run.judged().verdict, Verdict::error);
  run.plan.plan = Plan::burn_in;
  EXPECT_EQ(run.judged().verdict, Verdict::pass);
}

TEST(JudgeRun, AFindingJournalledAtOnceIsToldOnceAndOutlivesItsCase) {
  SampleRun run;
  run.measure("compute.units", 1).findings = {kWrongSum};
  Finding early = kWrongSum;
  early.gpu = "GPU-0";
  run.others.emplace_back(RunFinding{1001, early});
  EXPECT_THAT(run.judged().findings, IsEmpty());
  run.cases.clear();
  EXPECT_EQ(run.judged().headline, "FAIL GPU 0: wrong sum; inspect");
}

TEST(JudgeRun, NoGpuIsOneError) {
  SampleRun run(0);
  run.plan.cases = {{{"memory.bandwidth"}}, {{"compute.units"}}};
  run.others.emplace_back(RunFinding{1000, {Verdict::error, Action::fix_environment, "no-gpu", "no driver"}});
  const Report report = run.judged();
  EXPECT_EQ(report.headline, "ERROR: no driver; fix the environment");
  EXPECT_EQ(report.findings.size(), 1);
  EXPECT_EQ(report.cases.size(), 0);
}

TEST(JudgeRun, NoCaseOrNothingButNaIsAnError) {
  SampleRun run;
  EXPECT_THAT(run.judged().headline, HasSubstr("ERROR: the run has no case"));
  run.measure("memory.bandwidth", 0).not_applicable = "no such unit";
  run.cases[0].measurements.clear();
  EXPECT_THAT(run.judged().headline, HasSubstr("ERROR: nothing was tested"));
}

TEST(JudgeRun, ADamagedJournalIsAnError) {
  SampleRun run;
  run.measure("compute.units", 0);
  const Scratch folder;
  run.write(folder.path());
  folder.write("journal/2.jsonl", "garbage\n\n");
  EXPECT_EQ(judge_run(folder.path()).findings.at(0).code, "journal");
}

TEST(JudgeRun, OtherLimitsGiveAnotherVerdictAndHash) {
  SampleRun run;
  run.measure("memory.bandwidth", 100);
  const Scratch scratch;
  const std::vector<Path> layers{scratch.write("site.json", R"({"limits": {"memory.bandwidth.read": {"min": 101}}})")};
  const Report report = run.judged(layers);
  EXPECT_EQ(report.headline, "FAIL GPU 0: memory.bandwidth.read 100 GB/s is below 101 GB/s; inspect");
  EXPECT_NE(report.gpus.at(0).profile.sha256, run.judged().gpus.at(0).profile.sha256);
}

TEST(JudgeRun, AnInjectedRunNeverCountsAsAcceptance) {
  SampleRun run;
  run.measure("compute.units", 0);
  run.plan.cases[0].injection = Injection{"flip", 1};
  const Report report = run.judged();
  EXPECT_TRUE(report.injected);
  EXPECT_THAT(report.partial, Contains(HasSubstr("injected")));
  EXPECT_THAT(report.headline, HasSubstr("injected"));
}

TEST(JudgeRun, SaysWhatItDidNotCover) {
  SampleRun run;
  run.plan.checks[0].not_validated = "reads on Blackwell";
  run.add_layer(R"({"waivers": {"kernel_log": "a container"}})");
  run.measure("memory.bandwidth", 0).measurements[0].not_applicable = "no such unit";
  EXPECT_THAT(run.judged().not_covered,
              IsSupersetOf({HasSubstr("network"), HasSubstr("video"), HasSubstr("launch.latency"),
                            HasSubstr("memory.bandwidth.read: no such unit"), HasSubstr("a container"),
                            HasSubstr("reads on Blackwell")}));
}

TEST(JudgeRun, NamesALayerThatFitsNoneOfItsGpus) {
  SampleRun run;
  run.add_layer(R"({"pci_device_ids": ["0x1243"]})");
  EXPECT_THAT(run.judged().not_covered, Contains(HasSubstr("site.json, which is for other device ids")));
}

TEST(JudgeRun, KeepsEachGpusTelemetryAndWindows) {
  SampleRun run(2);
  run.others = {Telemetry{1002, {{.power_w = 100}, {.power_w = 700}}},
                BurnWindow{.id = {"burn.sustained", "GPU-1"}, .time = 1003, .values = {{"tensor", 750}}}};
  const auto series = run.judged().gpus.at(1).series;
  EXPECT_EQ(series.size(), 2);
  EXPECT_EQ(series.at("power_w").at(0).mean, 700);
  EXPECT_EQ(series.at("tensor").at(0).seconds, 3);
}

TEST(Series, OfThreeDaysIsShortAndKeepsABriefDip) {
  Series series;
  for (int second = 0; second < 72 * 3600; second += 5) {
    series.add(second, second == 40 * 3600 ? 70 : 100);
  }
  const auto points = series.points();
  EXPECT_LE(points.size(), Series::kMostPoints);
  EXPECT_GE(points.size(), Series::kMostPoints / 2);
  const SeriesPoint dip = std::ranges::min(points, {}, &SeriesPoint::min);
  EXPECT_EQ(dip.min, 70);
  EXPECT_NEAR(dip.seconds, 40 * 3600, 600);
}

TEST(Headline, IsNotCutInsideBrackets) {
  SampleRun run;
  run.measure("compute.units", 0).findings = {
      {Verdict::fail, Action::inspect, "any",
       "two of the units gave a wrong sum, each twice (fp32, the special functions)"}};
  EXPECT_EQ(run.judged().headline, "FAIL GPU 0: two of the units gave a wrong sum; inspect");
}

RC_GTEST_PROP(Headline, FitsADrainReasonWhateverTheCause, (const std::string& message, const std::string& gpu)) {
  SampleRun run;
  run.measure("compute.units", 0).findings = {
      {Verdict::fail, Action::fix_configuration, "any", message + message, gpu}};
  const std::string headline = run.judged().headline;
  RC_ASSERT(headline.size() <= 80U);
  RC_ASSERT(headline.starts_with("FAIL GPU ") && headline.ends_with("; fix the configuration"));
}

}  // namespace
}  // namespace assay::selftest
