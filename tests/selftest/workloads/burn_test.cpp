#include "harness/burn/burn.hpp"

#include <gmock/gmock.h>
#include <malloc.h>

#include "harness/verdict/judge.hpp"
#include "harness/workloads/mismatches.hpp"
#include "tests/selftest/common/quiet_services.hpp"

namespace assay::selftest {
namespace {

using testing::HasSubstr;

constexpr double kHour = 3600;

struct Interrupted : std::exception {};

/// A GPU and its clock as a script: time passes only by the steps that the burn asks for.
class ScriptedBurn : public testing::Test, public Rig, public QuietServices {
 protected:
  Step run(Phase phase, double seconds) override {
    before_step();
    loaded += seconds;
    seconds_in[phase] += seconds;
    return {seconds, {{phase == Phase::mixed ? "tensor" : "fp32", {tensor_rate() * seconds, seconds}}}};
  }
  void rest(double seconds) override { idle += seconds; }
  std::optional<double> peak(std::string_view /*rate*/) const override { return 1000; }

  Sample sample() override {
    return {.power_w = 693, .power_limit_w = 700, .temperature_c = 70, .thermal_margin_c = margin()};
  }
  void progress(std::string_view text) override { status = text; }
  void record(const BurnWindow& window) override {
    ++windows;
    if (keep_windows) {
      journal.push_back(window);
    }
  }
  void replay(const std::function<void(const BurnWindow&)>& visit) override { std::ranges::for_each(journal, visit); }
  using QuietServices::record;

  /// Burns, and judges the record against a tensor floor of 700.
  JudgedCase judged_burn() {
    const CheckInfo check{.name = "burn.sustained",
                          .metrics = {{.name = "tensor", .unit = "TFLOP/s", .bound = Bound::sustained}}};
    const RunPlan plan{.checks = {check}};
    Case test(check, plan, {{check.name}}, *this);
    test.record.findings.push_back(stop_of([&] { burn(test, *this, settings); }));
    return judge_case(test.record, plan, {.limits = {{"burn.sustained.tensor", {.min = 700}}}});
  }

  static double value_of(const JudgedCase& judged, const std::string& metric) {
    return std::ranges::find(judged.record.measurements, metric, &Measurement::name)->value;
  }

  BurnSettings settings{{Phase::mixed, Phase::fp32, Phase::churn}, 72 * kHour, kHour, 180, 95};
  std::function<double()> tensor_rate = [] { return 750; };
  std::function<int()> margin = [] { return 15; };
  std::function<void()> before_step = [] {};
  bool keep_windows = false;

  double loaded = 0;
  double idle = 0;
  std::size_t windows = 0;
  std::map<Phase, double> seconds_in;
  std::string status;
  std::vector<BurnWindow> journal;
};

TEST_F(ScriptedBurn, Of72HoursHasFlatMemoryAndABoundedJournal) {
  std::map<int, std::size_t> heap_by_day{{1, 0}, {2, 0}};
  before_step = [&] {
    if (const auto day = heap_by_day.find(static_cast<int>(loaded / (30 * kHour)));
        day != heap_by_day.end() && day->second == 0) {
      day->second = mallinfo2().uordblks;
    }
  };
  const JudgedCase judged = judged_burn();
  EXPECT_EQ(judged.verdict, Verdict::pass);
  EXPECT_NEAR(loaded, 72 * kHour, 0.01);
  EXPECT_EQ(idle, 71 * 180) << "a cool-down between cycles, and none after the last";
  EXPECT_NEAR(seconds_in[Phase::mixed] / loaded, 12.0 / 14, 1e-3);
  EXPECT_LE(static_cast<double>(windows), 1.05 * loaded / 10);
  EXPECT_LE(heap_by_day[2], heap_by_day[1] + 16384);
  EXPECT_EQ(value_of(judged, "power"), 99);
}

TEST_F(ScriptedBurn, FailsOnATenMinuteDipAtHour40) {
  tensor_rate = [&] { return loaded > 40 * kHour && loaded < 40 * kHour + 600 ? 525 : 750; };
  const JudgedCase judged = judged_burn();
  EXPECT_EQ(judged.verdict, Verdict::fail);
  EXPECT_NEAR(value_of(judged, "tensor"), 525, 0.01);
  EXPECT_THAT(judged.findings.back().message, HasSubstr("40 h"));
}

TEST_F(ScriptedBurn, ShowsTheDropFromColdToHot) {
  settings = {{Phase::mixed}, 300, kHour, 0, 95};
  tensor_rate = [&] { return loaded < 60 ? 800 : 760; };
  EXPECT_NEAR(value_of(judged_burn(), "drop"), 5, 1e-6);
}

TEST_F(ScriptedBurn, ResumesFromItsWindowsAndKeepsTheWorst) {
  settings.duration = 2 * kHour;
  keep_windows = true;
  tensor_rate = [&] { return loaded < 100 ? 710 : 750; };
  before_step = [&] {
    if (loaded > 4000) {
      throw Interrupted();
    }
  };
  EXPECT_THROW(judged_burn(), Interrupted);
  EXPECT_THAT(status, HasSubstr("53 min 20 s left"));

  before_step = [] {};
  EXPECT_NEAR(value_of(judged_burn(), "tensor"), 710, 0.01);
  EXPECT_NEAR(loaded, 2 * kHour, 11) << "only the unfinished window is run again";
}

TEST_F(ScriptedBurn, StopsAtTheTemperatureLimit) {
  margin = [&] { return loaded < 50 ? 3 : -1; };
  const JudgedCase judged = judged_burn();
  EXPECT_EQ(judged.verdict, Verdict::fail);
  EXPECT_EQ(judged.findings.front().code, "overheated");
  EXPECT_LT(loaded, 51);
}

TEST_F(ScriptedBurn, EndsAtAWrongResultWithItsRatesSoFar) {
  before_step = [&] {
    if (loaded > 30) {
      throw CaseStopped(wrong_result("wrong result", "SM 1"));
    }
  };
  const JudgedCase judged = judged_burn();
  EXPECT_EQ(judged.verdict, Verdict::fail);
  EXPECT_EQ(value_of(judged, "mismatches"), 1);
  EXPECT_NEAR(value_of(judged, "tensor"), 750, 0.01);
}

TEST_F(ScriptedBurn, ThatDoesNoWorkIsNotAPass) {
  settings.duration = 15;
  tensor_rate = [] { return 0; };
  EXPECT_EQ(judged_burn().verdict, Verdict::error);
}

TEST_F(ScriptedBurn, ThatIsShortStillGoesThroughEveryPhase) {
  settings.duration = 14;
  judged_burn();
  EXPECT_NEAR(seconds_in[Phase::mixed], 12, 1e-6);
  EXPECT_NEAR(seconds_in[Phase::churn], 1, 1e-6);
  EXPECT_EQ(idle, 0);
}

}  // namespace
}  // namespace assay::selftest
