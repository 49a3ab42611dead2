#include <gmock/gmock.h>

#include <cmath>

#include "harness/limits/threshold_files.hpp"
#include "harness/verdict/judge.hpp"
#include "tests/selftest/common/property.hpp"
#include "tests/selftest/common/sample_run.hpp"

namespace assay::selftest {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class JudgeCase : public testing::Test {
 protected:
  JudgedCase judged() const { return judge_case(run.cases.back(), run.plan, profile_for(run.plan.thresholds, gpu)); }

  /// The verdict, and then each finding's code and message.
  std::string outcome() const {
    const JudgedCase result = judged();
    std::string text(name_of(result.verdict));
    for (const Finding& finding : result.findings) {
      text += fmt::format(" [{}] {}", finding.code, finding.message);
    }
    return text;
  }

  static auto is(const std::string& start) { return testing::StartsWith(start); }

  SampleRun run;
  Gpu& gpu = run.plan.gpus.front();
};

TEST_F(JudgeCase, AValueOnOrWithinItsLimitPasses) {
  run.measure("memory.bandwidth", 80);
  EXPECT_EQ(outcome(), "PASS");
  run.measure("memory.bandwidth", 100);
  EXPECT_EQ(judged().metrics.at(0).margin, 25);
}

TEST_F(JudgeCase, AMissGivesGpuValueLimitAndFile) {
  run.add_layer(R"({"limits": {"memory.bandwidth.read": {"min": 110}}})");
  run.measure("memory.bandwidth", 99);
  EXPECT_EQ(outcome(),
            "FAIL [limit] memory.bandwidth.read 99 GB/s is below 110 GB/s, the minimum in site.json, on GPU 0 "
            "(0000:18:00.0)");
  EXPECT_EQ(judged().metrics.at(0).margin, -10);
}

TEST_F(JudgeCase, ANarrowMissShowsEnoughDigits) {
  run.measure("memory.bandwidth", 79.9999);
  EXPECT_THAT(outcome(), HasSubstr("79.9999 GB/s is below 80 GB/s"));
}

TEST_F(JudgeCase, AHostFigureWarnsLongBeforeItFails) {
  run.measure("launch.latency", 11);
  EXPECT_THAT(outcome(), is("WARN [limit] launch.latency.wall 11 us is above 10 us"));
  run.measure("launch.latency", 31);
  EXPECT_THAT(outcome(), is("FAIL [limit]"));
}

TEST_F(JudgeCase, TheMedianIsJudgedAndNotTheWorstSample) {
  const Summary samples = summarize({82, 81, 39, 82, 82});
  run.measure("memory.bandwidth", samples.median).measurements[0].samples = samples;
  EXPECT_EQ(outcome(), "PASS");
}

TEST_F(JudgeCase, ASlowSmIsNamed) {
  run.measure("compute.fma", 12).measurements[0].location = "SM 17";
  EXPECT_THAT(outcome(), is("FAIL [limit] compute.fma.slowest_sm 12% (SM 17) is above 10%"));
  EXPECT_EQ(judged().findings.at(0).location, "SM 17");
}

TEST_F(JudgeCase, AnImpossibleValueIsAnErrorOfTheMeasurement) {
  for (const double value : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
    for (const char* check : {"memory.bandwidth", "launch.latency"}) {
      run.measure(check, value);
      EXPECT_THAT(outcome(), is("ERROR [implausible]")) << check << value;
    }
  }
  run.measure("memory.bandwidth", 300).measurements[0].peak = 100;
  EXPECT_THAT(outcome(), AllOf(is("ERROR [implausible]"), HasSubstr("peak of 100 GB/s")));
}

TEST_F(JudgeCase, AMetricThatWasNotMeasuredIsAnErrorUnlessTheCaseSaysWhy) {
  CaseRecord& record = run.measure("memory.bandwidth", 100);
  record.measurements.clear();
  EXPECT_EQ(outcome(), "ERROR [not-measured] memory.bandwidth did not measure read");
  record.findings = {{Verdict::fail, Action::inspect, kMismatch, "wrong"}};
  EXPECT_EQ(outcome(), "FAIL [mismatch] wrong");
  record.findings.clear();
  record.not_applicable = "no such unit";
  EXPECT_EQ(outcome(), "NA");
}

TEST_F(JudgeCase, ACaseWithOnlyAbsentMetricsIsNotApplicable) {
  run.measure("memory.bandwidth", 0).measurements[0].not_applicable = "no such unit";
  EXPECT_EQ(outcome(), "NA");
}

TEST_F(JudgeCase, AnUnknownModelIsHeldAgainstItsOwnPeakAndNeverPasses) {
  gpu.pci_device_id = "0xffff";
  Measurement& read = run.measure("memory.bandwidth", 71).measurements[0];
  read.peak = 100;
  EXPECT_THAT(outcome(), AllOf(is("WARN [no-limit]"), HasSubstr("model is unknown"), HasSubstr("gpu-assay calibrate")));
  EXPECT_EQ(judged().metrics.at(0).limit->basis, Basis::fallback);
  run.plan.plan = Plan::acceptance;
  EXPECT_THAT(outcome(), is("ERROR [no-limit]"));
  read.value = 69;
  EXPECT_THAT(outcome(), is("FAIL [limit]"));
}

TEST_F(JudgeCase, NoLimitAndNoFallbackIsAnError) {
  gpu.pci_device_id = "0xffff";
  run.measure("burn.sustained", 100);
  EXPECT_THAT(outcome(), AllOf(is("ERROR [no-limit]"), HasSubstr("there is no fallback")));
}

TEST_F(JudgeCase, AWarningAloneIsNoLimit) {
  gpu.pci_device_id = "0xffff";
  run.add_layer(R"({"limits": {"burn.sustained.tensor": {"warn_min": 1}}})");
  run.measure("burn.sustained", 100);
  EXPECT_THAT(outcome(), is("ERROR [no-limit]"));
}

TEST_F(JudgeCase, AnExactMetricsOwnRuleNeedsNoFile) {
  gpu.pci_device_id = "0xffff";
  run.plan.plan = Plan::acceptance;
  run.measure("compute.units", 0);
  EXPECT_EQ(outcome(), "PASS");
  EXPECT_EQ(judged().metrics.at(0).limit->basis, Basis::built_in);
}

TEST_F(JudgeCase, ALimitForAnotherWorkloadIsNotUsed) {
  run.plan.checks.front().workload = 2;
  run.measure("memory.bandwidth", 75).measurements[0].peak = 100;
  EXPECT_THAT(outcome(), AllOf(is("WARN [no-limit]"), HasSubstr("for workload 1 and this is workload 2")));
}

TEST_F(JudgeCase, TooLittleCoverageIsNoFaultOfTheGpu) {
  run.measure("memory.integrity", 4.2);
  EXPECT_THAT(outcome(), AllOf(is("ERROR [coverage]"), HasSubstr("4.2% is below 90%")));
}

TEST_F(JudgeCase, HostCopyFloorsScaleWithTheDeclaredSlot) {
  run.measure("transfer.bandwidth", 25);
  EXPECT_THAT(outcome(), is("FAIL [limit]"));
  run.add_layer(R"({"platform": {"slot_width": 8}})");
  EXPECT_EQ(outcome(), "PASS");
  EXPECT_EQ(judged().metrics.at(0).limit->min, 20);
}

TEST_F(JudgeCase, AChangedWorkloadLeavesRatesUnjudgedButNotCounts) {
  CaseRecord& small = run.measure("memory.bandwidth", 500);
  small.changed_workload = {"bytes"};
  small.measurements[0].peak = 100;
  EXPECT_THAT(outcome(), AllOf(is("WARN [not-judged]"), HasSubstr("bytes")));
  run.measure("compute.units", 1).changed_workload = {"steps"};
  EXPECT_THAT(outcome(), is("FAIL [limit]"));
}

TEST_F(JudgeCase, ASharedGpuIsBusyAndNeverSlow) {
  run.measure("memory.bandwidth", 40).gpu_shared = true;
  EXPECT_THAT(outcome(), is("ERROR [busy]"));
}

TEST_F(JudgeCase, NeitherALimitNorASharedGpuExcusesAMismatch) {
  run.add_layer(R"({"limits": {"compute.units.mismatches": {"max": 5}}})");
  CaseRecord& record = run.measure("compute.units", 1);
  record.gpu_shared = true;
  record.findings = {{Verdict::fail, Action::inspect, kMismatch, "wrong"}};
  EXPECT_EQ(outcome(), "FAIL [mismatch] wrong");
}

TEST_F(JudgeCase, ABusyHostExcusesOnlyHostSideRates) {
  run.measure("transfer.bandwidth", 10).host_shared = true;
  EXPECT_THAT(outcome(), is("WARN [host-busy]"));
  run.measure("memory.bandwidth", 10).host_shared = true;
  EXPECT_THAT(outcome(), is("FAIL"));
}

TEST_F(JudgeCase, ASlowCopyFromUnboundMemoryIsAnError) {
  run.measure("transfer.bandwidth", 10).findings = {{Verdict::pass, Action::none, "unbound", "not bound"}};
  EXPECT_EQ(judged().verdict, Verdict::error);
  run.cases.back().measurements[0].value = 50;
  EXPECT_EQ(judged().verdict, Verdict::pass);
}

TEST_F(JudgeCase, AMigSliceGetsNoWholeBoardFloor) {
  gpu.partition = "MIG-1";
  run.measure("memory.bandwidth", 12);
  EXPECT_THAT(outcome(), AllOf(is("WARN [not-judged]"), HasSubstr("MIG slice")));
  EXPECT_THAT(run.judged().partial, testing::Contains(HasSubstr("MIG slice")));
}

RC_GTEST_FIXTURE_PROP(JudgeCase, NothingBelowTheFloorPasses, (bool gpu_shared, bool host_shared, bool changed)) {
  CaseRecord& record = run.measure("transfer.bandwidth", *rc::gen::inRange(-100, 400) / 10.0);
  record.gpu_shared = gpu_shared;
  record.host_shared = host_shared;
  record.changed_workload.resize(changed ? 1 : 0, "bytes");
  RC_ASSERT(judged().verdict > Verdict::pass);
}

}  // namespace
}  // namespace assay::selftest
