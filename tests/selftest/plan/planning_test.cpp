#include <gmock/gmock.h>

#include <set>

#include "harness/plan/cases.hpp"
#include "harness/plan/earlier_runs.hpp"
#include "harness/plan/selection.hpp"
#include "harness/supervisor/schedule.hpp"
#include "harness/support/errors.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/common/property.hpp"

namespace assay::selftest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Gpu> some_gpus(int count) {
  std::vector<Gpu> gpus(count);
  for (int index = 0; index < count; ++index) {
    gpus[index] = {.index = index, .uuid = fmt::format("GPU-ab{}f", index), .pci = fmt::format("0000:{}a:00.0", index)};
  }
  return gpus;
}

TEST(GpuSelection, TakesEverySpellingOfAGpu) {
  for (const std::string id :
       {"1", "GPU-ab1f", "gpu-AB1", "0000:1a:00.0", "00000000:1A:00.0", "1a:00.0", "0000:1a:00"}) {
    EXPECT_THAT(select_gpus(some_gpus(3), std::vector{id, id}), ElementsAre(testing::Field(&Gpu::index, 1))) << id;
  }
}

TEST(GpuSelection, RefusesAnAbsentOrAmbiguousName) {
  for (const auto& [id, reason] : std::map<std::string, std::string>{
           {"3", "none"}, {"-1", "none"}, {"0001:1a:00.0", "none"}, {"", "none"}, {"GPU-ab", "several"}}) {
    const std::vector ids{id};
    EXPECT_THAT(error_of<InputError>([&] { select_gpus(some_gpus(3), ids); }), HasSubstr(reason)) << id;
  }
}

TEST(Since, TakesCalendarTimesStampsAndAges) {
  constexpr double kNow = 1798909060;
  for (const std::string text :
       {"2027-01-02T15:57:40Z", "2027-01-02T17:57:40+02:00", "1798905460", "@1798905460", "1h"}) {
    EXPECT_EQ(parse_moment(text, kNow), kNow - 3600) << text;
  }
  for (const std::string text : {"yesterday", "3600", "2027-13-01", "2027-01-02T15:57:40 or so"}) {
    EXPECT_EQ(parse_moment(text, kNow), std::nullopt) << text;
  }
}

TEST(ProvePlan, HasEnoughSeededFaultsBetweenTwoCleanCases) {
  RunPlan plan{.plan = Plan::prove, .seed = 3, .gpus = some_gpus(1)};
  plan.checks = {{.name = "a.one", .faults = {"flip", "stuck"}}, {.name = "a.two", .faults = {"nan"}}};
  const auto cases = plan_cases(plan, plan.checks, {});
  std::set<std::uint64_t> seeds;
  for (const PlannedCase& planned : cases) {
    if (planned.injection) {
      seeds.insert(planned.injection->seed);
    }
  }
  EXPECT_GE(seeds.size(), 500U);
  EXPECT_EQ(seeds.size(), cases.size() - 4);
  EXPECT_FALSE(cases.front().injection || cases.back().injection);
  EXPECT_EQ(plan_cases(plan, plan.checks, {})[1].injection->seed, cases[1].injection->seed);
}

RC_GTEST_PROP(Schedule, KeepsTheOrderAndNeverOverlapsCasesThatDisturbEachOther, ()) {
  RunPlan plan{.gpus = some_gpus(*rc::gen::inRange(1, 5))};
  for (const int needs : *rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 6))) {
    plan.checks.push_back({.name = fmt::format("a.{}", plan.checks.size()), .needs = static_cast<Needs>(needs)});
  }
  plan.cases = plan_cases(plan, plan.checks, {});
  std::vector<std::size_t> order;
  for (const Shift& shift : schedule(plan, all_cases(plan))) {
    std::set<bool> contexts_by_node_worker;
    for (const Stage& stage : shift) {
      RC_ASSERT(!takes_host(stage.needs) || stage.cases.size() == 1U);
      RC_ASSERT(stage.needs != Needs::together || stage.cases.size() == plan.gpus.size());
      RC_ASSERT(!is_passive(stage.needs) || contexts_by_node_worker.empty());
      for (const std::size_t index : stage.cases) {
        const CaseId& id = plan.cases[index].id;
        RC_ASSERT(is_passive(check_of(plan, id).needs) == is_passive(stage.needs));
        if (!is_passive(stage.needs)) {
          contexts_by_node_worker.insert(lane_of(plan, id).empty());
        }
        order.push_back(index);
      }
    }
    RC_ASSERT(contexts_by_node_worker.size() <= 1U);
  }
  RC_ASSERT(order == all_cases(plan));
}

}  // namespace
}  // namespace assay::selftest
