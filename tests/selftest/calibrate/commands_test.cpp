#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

using testing::AllOf;
using testing::ContainsRegex;

TEST(CalibrateCommand, WritesAFileThatChecksCleanAndThatTheNextRunPasses) {
  Suite suite(3);
  ASSERT_EQ(suite.run("gpu-assay run --plan quick --out good").code, 0);
  EXPECT_THAT(suite.run("gpu-assay calibrate good --out site.json").output, HasSubstr("from 3 cards in 1 run"));
  EXPECT_THAT(suite.run("gpu-assay thresholds check --strict site.json").output, StartsWith("OK: site.json"));
  EXPECT_EQ(suite.run("gpu-assay run --plan quick --thresholds site.json").code, 0);
  EXPECT_THAT(suite.run("gpu-assay calibrate good --out site.json").output, HasSubstr("site.json exists"));
}

TEST(ThresholdsCommand, ChecksEveryFileAndRefusesIfOneIsBad) {
  Suite suite;
  suite.folder.write("typo.json", R"({"limits": {"memory.frist.rate": {"min": 95}}})");
  suite.folder.write("loose.json", R"({"limits": {"memory.first.rate": {"min": 0.095}}})");
  const Ended both = suite.run("gpu-assay thresholds check typo.json loose.json");
  EXPECT_EQ(both.code, 2);
  EXPECT_THAT(both.output, AllOf(HasSubstr("did you mean 'memory.first.rate'"), HasSubstr("could not fail")));
  EXPECT_EQ(suite.run("gpu-assay thresholds check loose.json").code, 0);
  EXPECT_EQ(suite.run("gpu-assay thresholds check --strict loose.json").code, 2);
}

TEST(ThresholdsCommand, ShowsEachLimitAndFactWithItsFile) {
  Suite suite;
  suite.folder.write("site.json", R"({"platform": {"gpu_count": 8}, "limits": {"memory.first.rate": {"min": 95}}})");
  EXPECT_THAT(suite.run("gpu-assay thresholds show --thresholds site.json").output,
              AllOf(ContainsRegex("memory.first.rate +>= 95 +GB/s +site +site.json"),
                    ContainsRegex("memory.second.rate +>= 90 +GB/s +site +scripted.json"),
                    ContainsRegex("platform.gpu_count +8 +site.json")));
  EXPECT_THAT(suite.run("gpu-assay thresholds show --model scriptd").output, HasSubstr("did you mean 'scripted'"));
}

}  // namespace
}  // namespace assay::selftest
