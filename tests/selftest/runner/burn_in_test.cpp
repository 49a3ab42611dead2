#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>

#include "harness/support/clock.hpp"
#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

const std::string kBurnIn = "gpu-assay run --plan burn-in --duration 10s --expect-gpus 2 --out run";
const std::string kResume = "gpu-assay run --resume run";

void stop_halfway(Suite& suite, int signal) {
  suite.script = "burn*=hold";
  const auto run = suite.start(kBurnIn);
  ASSERT_TRUE(suite.holds(2));
  run->signal(signal);
  EXPECT_NE(run->wait().code, 0);
  suite.script = "";
}

void reboot(const Suite& suite) { suite.node.write("proc/sys/kernel/random/boot_id", "another-boot\n"); }

TEST(BurnIn, HasEveryCheckAroundTheBurnAndAHeartbeat) {
  Suite suite(2);
  const Ended ended = suite.run(kBurnIn);
  EXPECT_EQ(ended.code, 0) << ended.output;
  EXPECT_THAT(ended.output, testing::ContainsRegex("burn.sustained.gpu1: .* left"));
  EXPECT_THAT(suite.reports("run").partial, IsEmpty());
  const auto begun = suite.begun();
  ASSERT_EQ(begun.size(), 30U);
  EXPECT_THAT(begun[14], StartsWith("burn"));
  EXPECT_THAT(begun.back(), StartsWith("node.meet.round2"));
}

TEST(BurnIn, ResumesWhereItWasStoppedOrKilledAndEndsGreen) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    Suite suite(2);
    stop_halfway(suite, signal);
    EXPECT_EQ(suite.run("gpu-assay report run").code, 2);
    EXPECT_EQ(suite.reports("run").cases("PASS").size(), 14U);

    const Ended resumed = suite.run(kResume);
    EXPECT_EQ(resumed.code, 0) << resumed.output;
    EXPECT_TRUE(suite.reports("run").complete);
    EXPECT_EQ(suite.trace("resumed").back().detail, "5");
    EXPECT_EQ(suite.begun().size(), 32U) << "only the burn runs twice";
  }
}

TEST(BurnIn, AShutdownThatSignalsEveryProcessIsNoCrashAndItsRebootIsExplained) {
  Suite suite(2);
  suite.script = "burn*=hold";
  const auto run = suite.start(kBurnIn);
  ASSERT_TRUE(suite.holds(2));
  for (const TraceLine& held : suite.trace("held")) {
    kill(held.process, SIGTERM);
  }
  sleep_seconds(0.1);
  run->signal(SIGTERM);
  EXPECT_EQ(run->wait().code, 2);
  EXPECT_THAT(suite.reports("run").json, Not(HasSubstr("signal 15")));
  reboot(suite);
  suite.script = "";
  EXPECT_EQ(suite.run(kResume).code, 0);
}

TEST(BurnIn, AnUnexplainedRebootUnderLoadFailsAndTheRestStillRuns) {
  Suite suite(2);
  stop_halfway(suite, SIGKILL);
  reboot(suite);
  const Ended resumed = suite.run(kResume);
  EXPECT_EQ(resumed.code, 1);
  EXPECT_THAT(resumed.last_line(), HasSubstr("went down under load"));
  EXPECT_THAT(suite.reports("run").run_findings, ElementsAre("reboot"));
  EXPECT_TRUE(suite.reports("run").complete);
}

TEST(BurnIn, AResumeBeforeTheDriverIsUpCanBeTriedAgain) {
  Suite suite(2);
  stop_halfway(suite, SIGTERM);
  constexpr int kDriverNotLoaded = 9;
  standin::change([](standin::Scenario& scenario) { scenario.nvml_init = kDriverNotLoaded; });
  const Ended early = suite.run(kResume);
  EXPECT_EQ(early.code, 2);
  EXPECT_THAT(early.output, HasSubstr("Cannot resume"));
  standin::change([](standin::Scenario& scenario) { scenario.nvml_init = 0; });
  EXPECT_EQ(suite.run(kResume).code, 0);
}

TEST(BurnIn, AResumeOnAGpuThatIsNotReadyCanBeTriedAgain) {
  Suite suite(2);
  stop_halfway(suite, SIGTERM);
  suite.script = "burn*gpu1=not-ready";
  EXPECT_EQ(suite.run(kResume).code, 2);
  EXPECT_THAT(suite.begun().back(), StartsWith("burn")) << "the checks after the burn wait for all of it";
  suite.script = "";
  EXPECT_EQ(suite.run(kResume).code, 0);
  EXPECT_EQ(suite.trace("resumed").back().name, "burn.sustained.gpu1");
}

TEST(BurnIn, ResumingAFinishedRunOnlyRepeatsItsVerdict) {
  Suite suite(2);
  suite.script = "burn*gpu0=mismatch";
  EXPECT_EQ(suite.run(kBurnIn).code, 1);
  EXPECT_THAT(suite.reports("run").cases("FAIL"), ElementsAre("burn.sustained.gpu0"));
  EXPECT_EQ(suite.reports("run").cases("PASS").size(), 29U) << "one GPU's failure stops no other case";
  EXPECT_EQ(suite.run(kResume).code, 1);
  EXPECT_EQ(suite.begun().size(), 30U);
}

TEST(BurnIn, ARunThatIsStillGoingCannotBeResumed) {
  Suite suite(2);
  suite.script = "burn*=hold";
  const auto run = suite.start(kBurnIn);
  ASSERT_TRUE(suite.holds(2));
  EXPECT_THAT(suite.run(kResume).output, HasSubstr("still running"));
  suite.release();
  EXPECT_EQ(run->wait().code, 0);
}

TEST(BurnIn, CarriesOnWhenItsTerminalCloses) {
  Suite suite(2);
  suite.script = "burn*=hold";
  const Path terminal = suite.folder / "terminal";
  ASSERT_EQ(mkfifo(terminal.c_str(), 0600), 0);
  Descriptor reader = open_file(terminal, O_RDONLY | O_NONBLOCK);
  Process run(suite.words(kBurnIn), suite.variables, {{STDOUT_FILENO, open_file(terminal, O_WRONLY).get()}});
  ASSERT_TRUE(suite.holds(2));
  reader = Descriptor();
  run.signal(SIGHUP);
  suite.release();
  EXPECT_EQ(run.wait(), 0);
  EXPECT_EQ(suite.reports("run").verdict, "PASS");
}

TEST(BurnIn, ADeniedReadingStopsAStrictPlanBeforeAnyLoad) {
  Suite suite(2);
  constexpr int kNoPermission = 4;
  standin::change_gpu(0, [](standin::Gpu& gpu) { gpu.failures["nvmlDeviceGetSramEccErrorStatus"] = kNoPermission; });
  EXPECT_EQ(suite.run(kBurnIn).code, 2);
  EXPECT_THAT(suite.begun(), IsEmpty());
  EXPECT_EQ(suite.reports("run").junit_errors, 1);
}

TEST(BurnIn, TooLittleDiskStopsItBeforeAnyLoad) {
  Suite suite(2);
  EXPECT_EQ(suite.run("gpu-assay run --plan burn-in --duration 1e9d --expect-gpus 2").code, 2);
  EXPECT_THAT(suite.reports().run_findings, ElementsAre("disk-space"));
  EXPECT_THAT(suite.begun(), IsEmpty());
}

TEST(Acceptance, PartOfANodeIsNotAcceptedForTheWhole) {
  Suite suite(4);
  suite.variables["CUDA_VISIBLE_DEVICES"] = "2,1";
  EXPECT_EQ(suite.run("gpu-assay run --plan acceptance --expect-gpus 4").code, 2);
  EXPECT_THAT(suite.begun(), IsEmpty());
  EXPECT_EQ(suite.run("gpu-assay run").code, 0);
  EXPECT_THAT(suite.reports().partial, Not(IsEmpty()));
}

}  // namespace
}  // namespace assay::selftest
