#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

#include "harness/support/clock.hpp"
#include "tests/selftest/runner/suite.hpp"

namespace assay::selftest {
namespace {

/// Long enough for a process to start on a busy machine.
const std::string kStall = " --stall 3s";

TEST(Mishap, AWorkerThatDiesCostsOnlyItsOwnCase) {
  for (const auto& [action, told] : std::map<std::string, std::string>{
           {"crash", "signal 6 (Aborted) after printing 'about to crash'"}, {"exit", "exited with code 0"}}) {
    Suite suite(2);
    suite.script = "memory.second.gpu1=" + action;
    const Ended ended = suite.run("gpu-assay run");
    EXPECT_EQ(ended.code, 2);
    EXPECT_THAT(ended.output, HasSubstr(told));
    EXPECT_THAT(suite.reports().cases("ERROR"), ElementsAre("memory.second.gpu1"));
    EXPECT_EQ(suite.reports().cases("PASS").size(), 15U);
  }
}

TEST(Mishap, AWorkerThatHangsIsEndedAndTheRestGoOn) {
  Suite suite(2);
  suite.script = "memory.first.gpu0=hang";
  const Ended ended = suite.run("gpu-assay run" + kStall);
  EXPECT_EQ(ended.code, 2);
  EXPECT_THAT(ended.output, HasSubstr("no progress since"));
  EXPECT_THAT(suite.reports().cases("ERROR"), ElementsAre("memory.first.gpu0"));
  EXPECT_EQ(suite.reports().cases("PASS").size(), 15U);
}

TEST(Mishap, AWorkerThatOutlivesSigkillFailsItsGpuAndDelaysNoReport) {
  Suite suite(2);
  suite.script = "memory.first.gpu0=hang";
  const auto run = suite.start("gpu-assay run --check memory" + kStall);
  ASSERT_TRUE(suite.holds());
  // Its parent cannot reap a traced process before its tracer has, just as it cannot one that is stuck in a driver.
  const int worker = suite.trace("held").front().process;
  if (ptrace(PTRACE_SEIZE, worker, nullptr, nullptr) != 0) {
    GTEST_SKIP() << "this machine does not allow ptrace";
  }
  const Ended ended = run->wait();
  waitpid(worker, nullptr, 0);
  EXPECT_EQ(ended.code, 1);
  EXPECT_THAT(ended.last_line(), StartsWith("FAIL GPU 0: A worker is stuck"));
  EXPECT_THAT(suite.begun(), Not(Contains("memory.second.gpu0")));
  EXPECT_THAT(suite.reports().cases("PASS"), ElementsAre("memory.first.gpu1", "memory.second.gpu1"));
}

TEST(Mishap, ASuspendedJobHasNotStalled) {
  Suite suite;
  suite.script = "memory.first*=hold";
  const auto run = suite.start("gpu-assay run --check memory" + kStall);
  ASSERT_TRUE(suite.holds());
  const std::vector<int> processes = suite.processes();
  for (const auto& [signal, seconds] : {std::pair{SIGSTOP, 4.5}, {SIGCONT, 0.0}}) {
    for (const int process : processes) {
      kill(process, signal);
      sleep_seconds(0.1);
    }
    sleep_seconds(seconds);
  }
  suite.release();
  EXPECT_EQ(run->wait().code, 0);
}

TEST(Mishap, WaitingAtABarrierIsNoStall) {
  Suite suite(2);
  suite.script = "node.meet.gpu0=hang";
  EXPECT_EQ(suite.run("gpu-assay run --check node.meet" + kStall).code, 2);
  EXPECT_THAT(suite.reports().cases("PASS"), ElementsAre("node.meet.gpu1"));
}

TEST(Mishap, ACrashIsAFailureWhenTheGpuShowsAFault) {
  Suite suite(2);
  suite.script = "memory.first.gpu1=hold-then-crash";
  const auto run = suite.start("gpu-assay run --plan quick");
  ASSERT_TRUE(suite.holds());
  standin::log(standin::xid_line(1, 119));
  suite.release();
  EXPECT_EQ(run->wait().code, 1);
  EXPECT_THAT(suite.reports().cases("FAIL"), ElementsAre("memory.first.gpu1"));
}

TEST(Mishap, AWrongResultOutlivesItsWorker) {
  Suite suite;
  suite.script = "memory.first*=mismatch-then-crash";
  const Ended ended = suite.run("gpu-assay run --plan quick");
  EXPECT_EQ(ended.code, 1);
  EXPECT_THAT(ended.last_line(), HasSubstr("wrong result"));
}

TEST(Mishap, ALostContextGetsAFreshWorker) {
  Suite suite;
  suite.script = "memory.first*=lose-context";
  EXPECT_EQ(suite.run("gpu-assay run --check memory").code, 1);
  const auto begun = suite.trace("begin");
  ASSERT_EQ(begun.size(), 2U);
  EXPECT_NE(begun[0].process, begun[1].process);
  EXPECT_THAT(suite.reports().cases("PASS"), ElementsAre("memory.second.gpu0"));
}

TEST(Mishap, ADriverThatNeverAnswersCannotHangTheRun) {
  Suite suite;
  standin::change([](standin::Scenario& scenario) { scenario.nvml_init = standin::kHang; });
  const Ended stalled = suite.run("gpu-assay run" + kStall);
  EXPECT_EQ(stalled.code, 1);
  EXPECT_THAT(stalled.output, HasSubstr("listing the GPUs"));
  EXPECT_EQ(suite.reports().junit_failures, 1);
  EXPECT_EQ(suite.run("gpu-assay run --deadline 0.1s").code, 2);
  EXPECT_THAT(suite.reports().run_findings, ElementsAre("stopped"));
}

TEST(Mishap, AMonitorThatDiesIsNotGreen) {
  Suite suite;
  suite.script = "memory.first*=hold";
  const auto run = suite.start("gpu-assay run --check memory");
  ASSERT_TRUE(suite.holds());
  for (const int process : suite.processes()) {
    if (read_file(Path("/proc") / std::to_string(process) / "cmdline").find("--assay-monitor") != std::string::npos) {
      kill(process, SIGKILL);
    }
  }
  suite.release();
  EXPECT_EQ(run->wait().code, 2);
  EXPECT_THAT(suite.reports().run_findings, ElementsAre("monitor-lost"));
  EXPECT_EQ(suite.reports().cases("PASS").size(), 2U);
}

TEST(Mishap, TheDeadlineEndsTheRunAndNamesTheCase) {
  Suite suite;
  suite.script = "memory.second*=hold";
  const Ended ended = suite.run("gpu-assay run --deadline 3s");
  EXPECT_EQ(ended.code, 2);
  EXPECT_THAT(ended.output, testing::ContainsRegex("deadline passed.* into memory.second"));
  EXPECT_THAT(suite.reports().cases("PASS"), Contains("memory.first.gpu0"));
}

TEST(Mishap, ASignalLeavesValidReportsWithTheFinishedResults) {
  for (const int number : {SIGTERM, SIGINT}) {
    Suite suite;
    suite.script = "memory.second*=hang";
    const auto run = suite.start("gpu-assay run");
    ASSERT_TRUE(suite.holds());
    run->signal(number);
    EXPECT_EQ(run->wait().code, 2);
    EXPECT_THAT(suite.processes(), IsEmpty());
    EXPECT_FALSE(suite.reports().complete);
    EXPECT_THAT(suite.reports().cases("PASS"), ElementsAre("health.node.node", "health.gpu.gpu0", "memory.first.gpu0"));
  }
}

TEST(Mishap, AKilledSupervisorTakesItsWorkersAlongAndLeavesNoOldPass) {
  Suite suite;
  ASSERT_EQ(suite.run("gpu-assay run").code, 0);
  suite.script = "memory.second*=hang";
  const auto run = suite.start("gpu-assay run");
  ASSERT_TRUE(suite.holds());
  run->signal(SIGKILL);
  run->wait();
  EXPECT_FALSE(std::filesystem::exists(suite.folder / "assay-runs/latest/junit.xml"));
  EXPECT_EQ(suite.run("gpu-assay report assay-runs/latest").code, 2);
  EXPECT_THAT(suite.reports().cases("PASS"), Contains("memory.first.gpu0"));
}

TEST(Mishap, AJournalCutInARecordLosesOnlyThatRecord) {
  Suite suite;
  ASSERT_EQ(suite.run("gpu-assay run --check memory --out run").code, 0);
  for (const auto& entry : std::filesystem::directory_iterator(suite.folder / "run/journal")) {
    if (entry.path().native().ends_with("gpu0.jsonl")) {
      std::filesystem::resize_file(entry, entry.file_size() - 20);
    }
  }
  EXPECT_EQ(suite.run("gpu-assay report run").code, 2);
  EXPECT_THAT(suite.reports("run").cases("PASS"), ElementsAre("memory.first.gpu0"));
  EXPECT_THAT(suite.reports("run").cases("ERROR"), ElementsAre("memory.second.gpu0"));
}

TEST(Mishap, AJournalThatCannotGrowIsNotGreen) {
  Suite suite;
  suite.script = "memory.first*=hold";
  const auto run = suite.start("gpu-assay run --check memory");
  ASSERT_TRUE(suite.holds());
  const rlimit full{};
  ASSERT_EQ(prlimit(suite.trace("held").front().process, RLIMIT_FSIZE, &full, nullptr), 0);
  suite.release();
  EXPECT_EQ(run->wait().code, 2);
  EXPECT_THAT(suite.reports().cases("ERROR"), ElementsAre("memory.first.gpu0"));
}

TEST(Mishap, ReportsThatCannotBeWrittenAreAnError) {
  Suite suite;
  suite.script = "memory.first*=hold";
  const auto run = suite.start("gpu-assay run --check memory --out run");
  ASSERT_TRUE(suite.holds());
  suite.folder.write("run/junit.xml/in-the-way", "");
  suite.release();
  const Ended ended = run->wait();
  EXPECT_EQ(ended.code, 2);
  EXPECT_THAT(ended.last_line(), HasSubstr("could not be written"));
}

}  // namespace
}  // namespace assay::selftest
