#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

const std::string kProve = "gpu-assay prove --injections 2";

TEST(Prove, CatchesEveryFaultInOneWorkerAndMarksTheRun) {
  Suite suite;
  const Ended ended = suite.run(kProve + " --out run");
  EXPECT_EQ(ended.code, 0) << ended.output;
  EXPECT_THAT(ended.last_line(), StartsWith("PASS: caught 6 of 6"));
  EXPECT_THAT(ended.output, testing::ContainsRegex("caught +memory.first +stuck +gpu0 +offset 0x"));
  EXPECT_THAT(ended.output, HasSubstr("transfer.turns: it has no fault to inject"));
  EXPECT_EQ(suite.trace().front().process, suite.trace().back().process);
  EXPECT_THAT(suite.reports("run").json, HasSubstr(R"("injected": true)"));
}

TEST(Prove, AFaultThatPassesOrIsBlamedElsewhereIsMissed) {
  Suite suite;
  suite.script = "*first.round2.*=blind *first.round3.*=blame-elsewhere";
  const Ended ended = suite.run(kProve);
  EXPECT_EQ(ended.code, 1);
  EXPECT_THAT(ended.last_line(), HasSubstr("missed 2 of 6"));
  EXPECT_THAT(ended.output, testing::ContainsRegex("0/2 +memory.first +flip"));
}

TEST(Prove, ACleanCaseMustPassAndACrashProvesNothing) {
  Suite suite;
  suite.script = "*second.round4.*=mismatch";
  EXPECT_THAT(suite.run(kProve).last_line(), StartsWith("FAIL: the clean case memory.second.round4.gpu0"));
  suite.script = "*second.round2.*=crash";
  EXPECT_EQ(suite.run(kProve).code, 2);
}

TEST(Prove, WhatTheHardwareLacksIsListedAndNotCounted) {
  Suite suite;
  suite.script = "*second*=skip";
  const Ended ended = suite.run(kProve);
  EXPECT_THAT(ended.last_line(), StartsWith("PASS: caught 4 of 4"));
  EXPECT_THAT(ended.output, HasSubstr("memory.second (alias): this GPU has no such unit"));
  EXPECT_EQ(suite.run(kProve + " --check memory.second").code, 2);
}

}  // namespace
}  // namespace assay::selftest
