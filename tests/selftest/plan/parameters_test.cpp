#include "harness/check/parameters.hpp"

#include <gmock/gmock.h>

#include "harness/support/errors.hpp"
#include "tests/selftest/common/errors.hpp"

namespace assay::selftest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Parameters parameters_with(std::map<std::string, std::string> settings, Plan plan = Plan::standard) {
  static const CheckInfo check{
      .name = "a.b",
      .parameters = {
          {.name = "bytes", .type = ParameterType::bytes, .value = "1MiB", .by_plan = {{"quick", "4KiB"}}},
          {.name = "step", .value = "4", .max = 64},
          {.name = "time", .type = ParameterType::seconds, .value = "1min", .changes_workload = false},
          {.name = "kinds", .type = ParameterType::names, .value = "pinned,mapped", .choices = {"pinned", "mapped"}}}};
  return {check, RunPlan{.plan = plan, .settings = std::move(settings)}};
}

TEST(Parameters, ASettingBeatsThePlansDefaultWhichBeatsTheChecks) {
  EXPECT_EQ(parameters_with({}).integer("bytes"), 1U << 20);
  EXPECT_EQ(parameters_with({}, Plan::quick).integer("bytes"), 4096U);
  EXPECT_EQ(parameters_with({{"a.b.bytes", "7"}}, Plan::quick).integer("bytes"), 7U);
}

TEST(Parameters, AnotherSpellingOfTheDefaultIsNoChange) {
  const auto same = parameters_with({{"a.b.bytes", "1024 kib"}, {"a.b.time", "60"}, {"a.b.kinds", "Mapped, pinned"}});
  EXPECT_THAT(same.changed(), IsEmpty());
  EXPECT_TRUE(same.is_set("bytes"));
  EXPECT_THAT(same.names("kinds"), ElementsAre("pinned", "mapped"));
}

TEST(Parameters, OnlySomeChangesVoidTheLimits) {
  const auto changed = parameters_with({{"a.b.step", "8"}, {"a.b.time", "2min"}});
  EXPECT_THAT(changed.changed(), ElementsAre("step", "time"));
  EXPECT_THAT(changed.changed_workload(), ElementsAre("step"));
}

TEST(Parameters, ABadValueIsRefusedWithItsKeyAndTheReason) {
  for (const auto& [key, value, reason] :
       std::vector<std::array<std::string, 3>>{{"a.b.step", "0", "below the minimum of 1"},
                                               {"a.b.step", "65", "above the maximum of 64"},
                                               {"a.b.step", "1.5", "not a whole number"},
                                               {"a.b.step", "nan", "not a number"},
                                               {"a.b.bytes", "-1", "not a whole number of bytes"},
                                               {"a.b.time", "soon", "not a duration"},
                                               {"a.b.kinds", "pined", "did you mean 'pinned'"},
                                               {"a.b.kinds", "", "at least one"}}) {
    const std::map<std::string, std::string> settings{{key, value}};
    const std::string message = error_of<InputError>([&] { parameters_with(settings); });
    EXPECT_THAT(message, HasSubstr(key));
    EXPECT_THAT(message, HasSubstr(reason));
  }
}

}  // namespace
}  // namespace assay::selftest
