#include <gmock/gmock.h>

#include "harness/limits/threshold_files.hpp"
#include "harness/verdict/judge.hpp"
#include "harness/verdict/judge_run.hpp"
#include "tests/selftest/common/scratch.hpp"

namespace assay::selftest {
namespace {

/// A run of a real, healthy card, held against today's shipped limits.
class RecordedRun : public testing::TestWithParam<std::pair<const char*, const char*>> {
 protected:
  /// The verdict of a case when one of its values is another.
  Verdict verdict_with(const JudgedCase& judged, const std::string& metric, double value) const {
    CaseRecord record = judged.record;
    std::ranges::find(record.measurements, metric, &Measurement::name)->value = value;
    return judge_case(std::move(record), report_.plan, shipped_).verdict;
  }

  const JudgedCase& case_of(const std::string& check) const {
    const auto found =
        std::ranges::find(report_.cases, check, [](const JudgedCase& judged) { return judged.record.id.check; });
    return report_.cases.at(static_cast<std::size_t>(found - report_.cases.begin()));
  }

  /// Expects that each rate of that kind in the check fails alone when it is so much slower.
  void expect_to_fail(const std::string& check, Bound bound, double slower) const {
    int tried = 0;
    for (const JudgedMetric& metric : case_of(check).metrics) {
      if (metric.info.bound == bound && is_rate(metric.info) && metric.limit) {
        ++tried;
        EXPECT_EQ(verdict_with(case_of(check), metric.info.name, (1 - slower) * metric.measurement.value),
                  Verdict::fail)
            << check << "." << metric.info.name;
      }
    }
    EXPECT_GT(tried, 0) << check;
  }

  const Report report_ = judge_run(source_folder() / "reports/examples" / GetParam().first);
  const Path model_ = source_folder() / "thresholds/models" / GetParam().second;
  const Profile shipped_ = profile_for(std::vector{read_threshold_file(model_)}, report_.plan.gpus.at(0));
};

TEST_P(RecordedRun, OpensWholeAndPasses) {
  EXPECT_EQ(report_.verdict, Verdict::pass) << report_.headline;
  EXPECT_TRUE(report_.complete);
  EXPECT_THAT(report_.partial, testing::IsEmpty());
  EXPECT_EQ(report_.cases.size(), report_.plan.checks.size());
  for (const JudgedCase& judged : report_.cases) {
    EXPECT_LE(judge_case(judged.record, report_.plan, shipped_).verdict, Verdict::pass) << judged.record.id.check;
  }
}

TEST_P(RecordedRun, ARateOnTheChipFailsWhenSixPerCentSlower) {
  for (const char* check : {"memory.bandwidth", "memory.integrity", "compute.fma", "compute.tensor"}) {
    expect_to_fail(check, Bound::chip, 0.06);
  }
}

TEST_P(RecordedRun, ASustainedRateFailsWhenTwelvePerCentSlower) {
  expect_to_fail("burn.sustained", Bound::sustained, 0.12);
}

TEST_P(RecordedRun, AHostLinkAtHalfSpeedFails) {
  constexpr double kHalfOfGen5x16 = 31.5;
  for (const char* metric : {"h2d_pinned", "d2h_pinned"}) {
    EXPECT_EQ(verdict_with(case_of("transfer.bandwidth"), metric, kHalfOfGen5x16), Verdict::fail) << metric;
  }
}

TEST_P(RecordedRun, OneSmThreePerCentSlowFails) {
  for (const char* check : {"compute.fma", "compute.tensor"}) {
    for (const char* metric : {"slowest_sm", "slowest_sm_time"}) {
      EXPECT_EQ(verdict_with(case_of(check), metric, 3), Verdict::fail) << check << "." << metric;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Examples, RecordedRun,
                         testing::Values(std::pair("h100", "h100-sxm5-80gb.json"),
                                         std::pair("h200", "h200-sxm5-141gb.json")),
                         [](const auto& each) { return std::string(each.param.first); });

}  // namespace
}  // namespace assay::selftest
