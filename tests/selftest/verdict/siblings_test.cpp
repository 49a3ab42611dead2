#include <gmock/gmock.h>

#include "tests/selftest/common/sample_run.hpp"

namespace assay::selftest {
namespace {

using testing::HasSubstr;

/// The first letter of each GPU's node.siblings verdict.
std::string siblings(const SampleRun& run) {
  std::string letters;
  for (const JudgedCase& judged : run.judged().cases) {
    if (judged.record.id.check == "node.siblings") {
      letters += name_of(judged.verdict).front();
    }
  }
  return letters;
}

SampleRun run_of(const std::vector<double>& rates, const std::string& check = "memory.bandwidth") {
  SampleRun run(static_cast<int>(rates.size()));
  run.measure_each(check, rates);
  return run;
}

TEST(Siblings, OneFarBehindFailsThoughAboveTheFloor) {
  const SampleRun run = run_of({100, 100, 100, 85, 100, 100, 100, 100});
  EXPECT_EQ(siblings(run), "PPPFPPPP");
  EXPECT_EQ(run.judged().cases.at(11).findings.at(0).location, "memory.bandwidth.read");
}

TEST(Siblings, FourPerCentSlowIsNoticedEvenBesideOneOther) {
  EXPECT_EQ(siblings(run_of({100, 96})), "PW");
  EXPECT_EQ(siblings(run_of({100, 98.5, 101})), "PPP");
}

TEST(Siblings, RatesUnderThePowerCapHaveMoreRoom) {
  EXPECT_EQ(siblings(run_of({100, 96, 100, 92, 100, 100, 84}, "burn.sustained")), "PPPWPPF");
}

TEST(Siblings, TheToleranceIsALimit) {
  SampleRun run = run_of({100, 96});
  run.add_layer(R"({"limits": {"node.siblings.behind": {"max": 2}}})");
  EXPECT_EQ(siblings(run), "PF");
}

TEST(Siblings, AGpuAloneOfItsModelHasNone) {
  EXPECT_EQ(siblings(run_of({100})), "N");
  SampleRun mixed = run_of({100, 100, 50});
  mixed.plan.gpus[2].pci_device_id = "0xffff";
  mixed.cases[2].measurements[0].peak = 60;
  EXPECT_EQ(siblings(mixed), "PPN");
}

TEST(Siblings, ARateThatProvesNothingIsNotCompared) {
  SampleRun run = run_of({100, 100, 50, 900});
  run.cases[2].gpu_shared = true;
  run.cases[3].measurements[0].peak = 110;
  EXPECT_EQ(siblings(run), "PPNN");
  EXPECT_EQ(siblings(run_of({50, 41}, "transfer.bandwidth")), "");
}

TEST(Siblings, AllMissingOneLimitPointsToASharedCause) {
  const Report all = run_of({50, 50, 50}).judged();
  EXPECT_THAT(all.headline, HasSubstr("FAIL GPU 0 +2"));
  EXPECT_THAT(all.findings.at(0).message, HasSubstr("all 3 GPUs miss the limit of memory.bandwidth.read"));
  EXPECT_EQ(run_of({50, 50, 100}).judged().findings.size(), 0);
}

}  // namespace
}  // namespace assay::selftest
