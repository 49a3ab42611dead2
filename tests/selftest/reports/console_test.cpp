#include "reports/console.hpp"

#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "reports/printable.hpp"
#include "reports/wording.hpp"
#include "tests/selftest/common/property.hpp"
#include "tests/selftest/reports/runs.hpp"

namespace assay::selftest {
namespace {

using testing::ContainsRegex;

TEST(Console, GivesValueLimitMarginAndFileOfAFailureAndEndsWithTheHeadline) {
  const Report report = run_with_one_failure().judged();
  const std::string text = report_text(report, Style::plain);
  EXPECT_THAT(text, ContainsRegex("FAIL +wall +2 +45 us +<= 30 \\(warn > 10\\) +-50.0% +site, model.json"));
  EXPECT_THAT(text, HasSubstr("action: inspect"));
  EXPECT_THAT(text, HasSubstr("Not covered"));
  EXPECT_THAT(text, testing::EndsWith("\n" + report.headline + "\n"));
}

TEST(Console, FoldsGpusThatPassIntoOneRowWithTheLeastMargin) {
  EXPECT_THAT(report_text(run_with_one_failure().judged(), Style::plain),
              ContainsRegex("wall +0-1 +5 to 6 us [^\n]*\\+80.0%"));
}

TEST(Console, PrintsSweepsOnlyForARunOfAFewChecks) {
  SampleRun run;
  run.measure("memory.bandwidth", 100).tables = {{"sweep", "Rates by size", {"bytes"}, {{"4096"}}}};
  EXPECT_THAT(report_text(run.judged(), Style::plain), HasSubstr("Rates by size"));
  run.measure("launch.latency", 5);
  run.measure("burn.sustained", 100);
  run.measure("memory.integrity", 99);
  EXPECT_THAT(report_text(run.judged(), Style::plain),
              testing::AllOf(Not(HasSubstr("Rates by size")), HasSubstr("sweep.csv")));
}

TEST(Console, HasEscapesOnlyInColourAndNeverFromOutsideText) {
  const Report report = hostile_report();
  for (const std::string& text :
       {report_text(report, Style::plain), case_text(report.cases[0], report.plan, Style::plain)}) {
    EXPECT_EQ(text.find_first_of("\x1b\x9b\x01\xff"), std::string::npos);
  }
  EXPECT_THAT(report_text(report, Style::colour), testing::AllOf(HasSubstr("\x1b[1;31m"), Not(HasSubstr("\x1b[2J"))));
}

TEST(Wording, CapsAMarginAgainstAGrossLimit) { EXPECT_EQ(percent_text(10243.7), ">+999%"); }

TEST(Wording, ListsGpusAsRanges) {
  const SampleRun run(8);
  EXPECT_EQ(gpu_list(run.plan, {"GPU-7", "GPU-0", "GPU-1", "GPU-2", "GPU-5", "GPU-1", "0000:ff:00.0"}),
            "0-2,5,7,0000:ff:00.0");
}

TEST(Wording, QuotesWordsSoThatAShellGivesThemBack) {
  const std::vector<std::string> words{"plain", "", "a b", "it's", "$HOME", "`x`;*\\"};
  EXPECT_EQ(split(output_of({"/bin/sh", "-c", "printf '%s\\n' " + shell_words(words)}), '\n'), words);
}

TEST(Printable, KeepsOrdinaryTextOfAnyLanguage) { EXPECT_EQ(printable("Größe 节点 °C\tµs"), "Größe 节点 °C µs"); }

RC_GTEST_PROP(Printable, LeavesNoControlByteAndNothingMoreToReplace, (const std::string& text)) {
  const std::string shown = printable(text);
  RC_ASSERT(std::ranges::none_of(shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }));
  RC_ASSERT(printable(shown) == shown);
}

}  // namespace
}  // namespace assay::selftest
