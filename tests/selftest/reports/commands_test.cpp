#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/support/process.hpp"
#include "tests/selftest/reports/runs.hpp"

namespace assay::selftest {
namespace {

namespace fs = std::filesystem;

class Commands : public testing::Test {
 protected:
  Commands() {
    SampleRun run;
    run.measure("memory.bandwidth", 100);
    run.write(scratch_ / "run");
    scratch_.write("tight.json", R"({"limits": {"memory.bandwidth.read": {"min": 120}}})");
  }

  /// Runs gpu-assay in the scratch folder, and returns its exit code.
  int assay(std::vector<std::string> words) {
    words.insert(words.begin(), {"/usr/bin/env", "-C", scratch_.path(), ASSAY_PROGRAM});
    const Descriptor log = open_file(scratch_ / "output", O_WRONLY | O_CREAT | O_TRUNC);
    const int status = Process(words, {}, {{STDOUT_FILENO, log.get()}, {STDERR_FILENO, log.get()}}).wait();
    output_ = read_file(scratch_ / "output");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  Scratch scratch_;
  std::string output_;
};

TEST_F(Commands, ReportByOtherLimitsLeavesTheRunsOwnReportsAndJournal) {
  const std::string journal = read_file(scratch_ / "run/journal/1.jsonl");
  ASSERT_EQ(assay({"report", "run"}), 0) << output_;
  const std::string own = read_file(scratch_ / "run/report.json");

  EXPECT_EQ(assay({"report", "--thresholds", "tight.json", "run"}), 1);
  EXPECT_THAT(output_, testing::AllOf(HasSubstr("run/rejudged-"), HasSubstr("tight.json")));
  EXPECT_EQ(assay({"report", "run", "--thresholds", "tight.json", "--out", "run"}), 2);
  EXPECT_EQ(assay({"report", "run", "--thresholds", "tight.json", "--out", "new/folder"}), 1);
  EXPECT_THAT(read_file(scratch_ / "new/folder/junit.xml"), HasSubstr("<failure"));
  EXPECT_EQ(read_file(scratch_ / "run/report.json"), own);
  EXPECT_EQ(read_file(scratch_ / "run/journal/1.jsonl"), journal);
}

TEST_F(Commands, ReportGivesTheVerdictOfAReadOnlyRun) {
  fs::permissions(scratch_ / "run", fs::perms::owner_write, fs::perm_options::remove);
  EXPECT_EQ(assay({"report", "run"}), 0);
  EXPECT_THAT(output_, HasSubstr(geteuid() == 0 ? "Reports: " : "read-only"));
  fs::permissions(scratch_ / "run", fs::perms::owner_all);
}

TEST_F(Commands, FleetWritesItsFourFilesAndNamesAMissingHost) {
  scratch_.write("hosts", "node[01-02]\n");
  EXPECT_EQ(assay({"fleet", "run", "--expect-hosts", "hosts", "--require-plan", "standard"}), 2);
  EXPECT_THAT(output_, HasSubstr("node02: this host never reported"));
  for (const char* file : {"fleet.json", "fleet.html", "fleet.csv", "junit.xml"}) {
    EXPECT_THAT(read_file(scratch_ / "assay-fleet" / file), HasSubstr("node02"));
  }
}

TEST_F(Commands, FleetJudgesByTheLimitsThatItIsGiven) {
  EXPECT_EQ(assay({"fleet", "run"}), 0) << output_;
  EXPECT_EQ(assay({"fleet", "run", "--thresholds", "tight.json"}), 1) << output_;
}

TEST_F(Commands, EvidenceNeverOverwritesAnEarlierArchive) {
  ASSERT_EQ(assay({"evidence", "run", "--gpu", "0", "--out", "rma"}), 0) << output_;
  ASSERT_EQ(assay({"evidence", "run", "--gpu", "0", "--out", "rma"}), 0);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch_ / "rma"), {}), 2);
}

TEST_F(Commands, RefuseBadInputByName) {
  scratch_.write("bad.json", "{");
  for (const auto& [words, cause] : std::vector<std::pair<std::vector<std::string>, const char*>>{
           {{"report", "."}, "no plan.json"},
           {{"report", "run", "--thresholds", "bad.json"}, "bad.json"},
           {{"fleet", "run", "--thresholds", "bad.json"}, "bad.json"},
           {{"fleet", "run", "--require-plan", "fast"}, "'fast' is not a plan"},
           {{"fleet", "run", "--out", "run"}, "overwrite"},
           {{"evidence", "run", "--gpu", "9"}, "9"}}) {
    EXPECT_EQ(assay(words), 2);
    EXPECT_THAT(output_, testing::AllOf(testing::StartsWith("ERROR"), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace assay::selftest
