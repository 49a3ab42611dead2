#include <gmock/gmock.h>

#include "harness/calibrate/calibration.hpp"
#include "harness/limits/validate.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/common/sample_run.hpp"

namespace assay::selftest {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;

/// One card of a model that has no file, under a strict plan: every rate is an ERROR for want of a limit.
SampleRun card(int number, const std::string& check, double value) {
  SampleRun run;
  run.plan.host = fmt::format("node{}", number);
  run.plan.plan = Plan::acceptance;
  run.plan.thresholds.clear();
  run.plan.gpus[0].uuid = fmt::format("GPU-{}", number);
  run.measure(check, value);
  return run;
}

std::vector<SampleRun> cards(const std::string& check, const std::vector<double>& values) {
  std::vector<SampleRun> runs;
  runs.reserve(values.size());
  for (const double value : values) {
    runs.push_back(card(static_cast<int>(runs.size()), check, value));
  }
  return runs;
}

Calibration calibrated(const std::vector<SampleRun>& runs) {
  Observations observations;
  for (const SampleRun& run : runs) {
    observations.add(run.plan.host, run.judged());
  }
  return calibrate(observations);
}

Limit limit_from(const std::vector<SampleRun>& runs) {
  const Layer layer = parse_layer({"calibrated.json", calibrated(runs).file});
  validate(layer, sample_checks());
  return layer.limits.begin()->second;
}

Verdict verdict_under(const Calibration& calibration, SampleRun run) {
  run.add_layer(calibration.file);
  return run.judged().verdict;
}

TEST(Calibrate, GivesAFileThatAGoodCardPassesAndASlowOneFails) {
  const Calibration calibration = calibrated(cards("memory.bandwidth", {3200, 3210, 3190}));
  EXPECT_EQ(calibration.summary, "1 limit for the Sample GPU, from 3 cards in 3 runs");
  EXPECT_EQ(verdict_under(calibration, card(9, "memory.bandwidth", 3150)), Verdict::pass);
  EXPECT_EQ(verdict_under(calibration, card(9, "memory.bandwidth", 3039)), Verdict::fail);
}

TEST(Calibrate, OneBadCardDoesNotDragTheFloorDownHoweverOftenItRan) {
  auto runs = cards("memory.bandwidth", {1000, 1001, 999, 1002, 700});
  for (int again = 1; again < 9; ++again) {
    runs.push_back(runs[4]);
    runs.back().plan.started += again;
  }
  EXPECT_THAT(*limit_from(runs).min, AllOf(Ge(950), Le(960)));
  EXPECT_THAT(calibrated(runs).notes, Contains(HasSubstr("GPU-4 gave 700")));
}

TEST(Calibrate, TheRoomSuitsWhatTheMetricDependsOn) {
  EXPECT_EQ(limit_from(cards("burn.sustained", {800})).min, 728);
  EXPECT_EQ(limit_from(cards("compute.fma", {0.4})).max, 1.9);
  const Limit latency = limit_from(cards("launch.latency", {9}));
  EXPECT_EQ(latency.warn_max, 12);
  EXPECT_EQ(latency.max, 27);
}

TEST(Calibrate, AWideSpreadWidensTheRoomAndSaysSo) {
  const auto runs = cards("memory.bandwidth", {980, 1000, 1020});
  EXPECT_NEAR(*limit_from(runs).min, 1000 - 6 * 1.4826 * 20, 0.1);
  EXPECT_THAT(calibrated(runs).notes, Contains(HasSubstr("spread widely")));
}

TEST(Calibrate, ALinkAtHalfSpeedFailsWhateverTheSpread) {
  const Calibration calibration = calibrated(cards("transfer.bandwidth", {48, 55, 60}));
  EXPECT_EQ(verdict_under(calibration, card(9, "transfer.bandwidth", 32)), Verdict::fail);
  EXPECT_EQ(verdict_under(calibration, card(9, "transfer.bandwidth", 48)), Verdict::pass);
}

TEST(Calibrate, ALinkFloorStaysAboveHalfThePeak) {
  auto runs = cards("transfer.bandwidth", {45, 49, 53});
  runs[0].cases[0].measurements[0].peak = 63;
  EXPECT_EQ(limit_from(runs).min, 31.5);
}

TEST(Calibrate, NoCardHasToExceedAHundredPerCent) {
  SampleRun run = card(0, "burn.sustained", 110);
  run.plan.checks[1].metrics[0].unit = "%";
  EXPECT_THAT(calibrated({run}).file, HasSubstr(R"("min": 91,)"));
}

TEST(Calibrate, ANarrowSlotIsNotAllowedForTwice) {
  SampleRun run;
  run.add_layer(R"({"platform": {"slot_width": 8}})");
  run.measure("transfer.bandwidth", 25);
  EXPECT_EQ(limit_from({run}).min, 35);
}

TEST(Calibrate, ARunGivenTwiceCountsOnce) {
  const SampleRun run = card(0, "memory.bandwidth", 100);
  EXPECT_THAT(calibrated({run, run}).summary, HasSubstr("1 card in 1 run"));
}

TEST(Calibrate, RefusesARunThatIsBadOrUnlikeTheOthers) {
  const std::vector<std::pair<void (*)(SampleRun&), std::string>> spoilers{
      {[](SampleRun& run) { run.cases[0].findings = {{Verdict::fail, {}, kMismatch, "wrong sum"}}; },
       "FAIL: wrong sum"},
      {[](SampleRun& run) { run.end = Moment::stopped; }, "stopped"},
      {[](SampleRun& run) { run.plan.cases[0].injection.emplace(); }, "injected"},
      {[](SampleRun& run) { run.cases[0].changed_workload = {"bytes"}; }, "memory.bandwidth (bytes)"},
      {[](SampleRun& run) { run.cases[0].gpu_shared = true; }, "another process"},
      {[](SampleRun& run) { run.plan.gpus[0].partition = "MIG-1"; }, "MIG slice"},
      {[](SampleRun& run) { run.plan.checks[0].workload = 2; }, "version of memory.bandwidth is 1 in node0, but 2"},
      {[](SampleRun& run) { run.plan.gpus[0].pci_device_id = "0x4321"; }, "0x1234 in node0, but 0x4321"},
      {[](SampleRun& run) { run.cases[0].conditions->power_limit_w = 500; }, "700 W in node0, but 500 W"},
      {[](SampleRun& run) { run.cases[0].parameters["bytes"] = "1GiB"; }, "4GiB in node0, but 1GiB"},
  };
  for (const auto& [spoil, message] : spoilers) {
    auto runs = cards("memory.bandwidth", {100, 100});
    for (SampleRun& run : runs) {
      run.plan.checks[0].parameters = {{.name = "bytes"}};
      run.cases[0].parameters["bytes"] = "4GiB";
      run.cases[0].conditions = Sample{.power_limit_w = 700};
    }
    spoil(runs[1]);
    EXPECT_THAT(error_of<InputError>([&] { calibrated(runs); }), AllOf(HasSubstr("node1"), HasSubstr(message)));
  }
}

TEST(Calibrate, RefusesRunsWithNothingToLimit) {
  EXPECT_THAT(error_of<InputError>([] { calibrated(cards("compute.units", {0})); }), HasSubstr("measured nothing"));
}

}  // namespace
}  // namespace assay::selftest
