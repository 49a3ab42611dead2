#include "harness/support/process.hpp"
#include "reports/evidence/archive.hpp"
#include "reports/evidence/subject.hpp"
#include "tests/selftest/common/errors.hpp"
#include "tests/selftest/reports/runs.hpp"

namespace assay::selftest {
namespace {

class Evidence : public testing::Test {
 protected:
  Evidence() {
    run_.plan.seed = 42;
    run_.plan.settings = {{"burn.sustained.duration", "1h"}, {"launch.latency.steps", "9"}};
    run_.plan.gpus[1].serial = "1650111";
    run_.plan.gpus[2].serial = "1650222";
    run_.cases[2].health.node = {
        .gpus = {{.gpu = run_.plan.gpus[2], .configuration = Configuration{.part_number = "692-2G"}}}};
    for (const std::uint64_t step : {0, 1}) {
      NodeReading node{.time = 1000.0 + static_cast<double>(step), .driver_version = "580.95"};
      node.gpus = {{.gpu = run_.plan.gpus[1]},
                   {.gpu = run_.plan.gpus[2], .counters = {{counter::kCorrected, 7 + step}}}};
      run_.others.emplace_back(node);
    }
  }

  /// Packs and unpacks, and returns the text of the summary.
  std::string unpack(const Report& report, const std::string& id, const std::vector<Path>& attachments = {}) {
    write_evidence(report, id.empty() ? std::nullopt : std::optional(evidence_subject(report, id)), attachments,
                   archive_);
    output_of({"/usr/bin/env", "tar", "-xzf", archive_, "--strip-components=1", "-C", unpacked_.path()});
    return read_file(unpacked_ / "README.txt");
  }

  std::string everything() const { return output_of({"/usr/bin/env", "tar", "-xzOf", archive_}); }

  SampleRun run_ = run_with_one_failure();
  Scratch scratch_;
  Scratch unpacked_;
  Path archive_ = scratch_ / "out.tar.gz";
};

TEST_F(Evidence, HoldsIdentityLimitsCountersVersionsAndARerunCommand) {
  const std::string summary = unpack(run_.judged(), "1650222");
  for (const char* fact :
       {"serial number   1650222", "part number     692-2G", "wall 45 us, limit <= 30", "driver          580.95"}) {
    EXPECT_THAT(summary, HasSubstr(fact));
  }
  EXPECT_THAT(summary, HasSubstr("gpu-assay run --plan standard --seed 42 --check launch.latency --gpu GPU-2 "
                                 "--set launch.latency.steps=9 --thresholds thresholds/model.json"));
  EXPECT_THAT(summary, testing::ContainsRegex("ecc_corrected +7 +8  \\*"));
  EXPECT_EQ(read_file(unpacked_ / "thresholds/model.json"), run_.plan.thresholds[0].text);
  EXPECT_THAT(everything(), Not(HasSubstr("\"serial\": \"1650111\"")));
}

TEST_F(Evidence, ListsWhatIsMissing) {
  const std::string summary = unpack(run_.judged(), "0");
  const std::string missing = summary.substr(summary.find("Missing"));
  for (const char* item : {"serial number of 0000:18:00.0", "counters of 0000:18:00.0 after", "nvidia-bug-report"}) {
    EXPECT_THAT(missing, HasSubstr(item));
  }
  EXPECT_THAT(summary, testing::StartsWith("PASS"));
}

TEST_F(Evidence, KeepsAttachmentsOfOneNameApartWithChecksumsThatHold) {
  unpack(run_.judged(), "2",
         {scratch_.write("a/-bug report\n.gz", "one"), scratch_.write("b/-bug report\n.gz", "two")});
  const std::string checked =
      output_of({"/usr/bin/env", "-C", unpacked_.path(), "sha256sum", "--check", "--strict", "SHA256SUMS"});
  EXPECT_EQ(occurrences(checked, "attachments/"), 2);
  EXPECT_THAT(checked, HasSubstr("reports/report.html"));
}

TEST_F(Evidence, HasRawLogLinesButNoneThatIsSynthetic) {
  run_.others.emplace_back(Event{.time = 1002, .xid = 48, .pci = "0000:1a:00.0", .text = "NVRM: Xid 48, real"});
  run_.others.emplace_back(
      Event{.time = 1002, .xid = 64, .pci = "0000:1a:00.0", .text = "NVRM: Xid 64, made up", .synthetic = true});
  unpack(run_.judged(), "2");
  EXPECT_EQ(read_file(unpacked_ / "kernel-log.txt"), "NVRM: Xid 48, real\n");
  EXPECT_THAT(everything(), Not(HasSubstr("Xid 64")));
}

TEST_F(Evidence, WorksForAGpuKnownOnlyByItsAddress) {
  run_.others.emplace_back(
      RunFinding{1001, {Verdict::fail, Action::inspect, "lost", "not in the driver", "0000:9a:00.0"}});
  const std::string summary = unpack(run_.judged(), "00000000:9A:00.0");
  EXPECT_THAT(summary, testing::StartsWith("FAIL GPU 0000:9a:00.0: not in the driver"));
  EXPECT_THAT(summary, HasSubstr("UUID of 0000:9a:00.0"));
  EXPECT_THAT(summary, HasSubstr("gpu-assay run --plan standard --seed 42 --set burn.sustained.duration=1h"));
  EXPECT_THAT(summary, Not(HasSubstr("45 us")));
}

TEST_F(Evidence, WorksForANodeWithNoGpu) {
  EXPECT_THAT(unpack(report_without_gpu(), ""), HasSubstr("ERROR node run: there is no driver"));
}

TEST_F(Evidence, SaysThatAFaultWasInjected) { EXPECT_THAT(unpack(injected_report(), ""), HasSubstr("INJECTED")); }

TEST_F(Evidence, IsNamedSafelyWhateverTheHostIsCalled) {
  EXPECT_THAT(evidence_name(hostile_report(), hostile_report().plan.gpus[0]),
              testing::MatchesRegex("evidence-[-A-Za-z0-9._]+"));
}

TEST_F(Evidence, RefusesAnUnknownGpuOrAttachmentAndLeavesNothing) {
  EXPECT_THAT(error_of<InputError>([&] { unpack(run_.judged(), "0000:77:00.0"); }), HasSubstr("0000:77:00.0"));
  EXPECT_THAT(error_of<InputError>([&] { unpack(run_.judged(), "2", {"absent.gz"}); }), HasSubstr("absent.gz"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch_.path()));
}

}  // namespace
}  // namespace assay::selftest
