#include "reports/formats/junit.hpp"

#include <pugixml.hpp>

#include "tests/selftest/reports/runs.hpp"

namespace assay::selftest {
namespace {

/// The value of an XPath expression on a run's JUnit report.
std::string query(const Report& report, const char* path) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(junit_xml({junit_suite(report)}).c_str()));
  return pugi::xpath_query(path).evaluate_string(document);
}

TEST(Junit, FailsOnlyTheCaseThatMissedItsLimitWithMessageAndText) {
  const Report report = run_with_one_failure().judged();
  EXPECT_EQ(query(report, "concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors, ' ', count(//failure))"), "3 1 0 1");
  EXPECT_EQ(query(report, "concat(//failure/../@classname, ' ', //failure/../@name)"),
            "node01 launch.latency 0000:1a:00.0");
  for (const char* path : {"//failure/@message", "//failure"}) {
    EXPECT_THAT(query(report, path),
                testing::AllOf(HasSubstr("GPU 2"), HasSubstr("45 us"), HasSubstr("30"), HasSubstr("model.json")));
  }
}

TEST(Junit, NamesASecondPassThatNeverStartedAsTheRunnerDoes) {
  SampleRun run;
  CaseId again = run.measure("memory.bandwidth", 123).id;
  again.round = 1;
  run.plan.cases.push_back({again});
  const Report report = run.judged();
  EXPECT_EQ(query(report, "//error/../@name"), "memory.bandwidth.round2 0000:18:00.0");
  EXPECT_THAT(query(report, "//error/@message"), HasSubstr("memory.bandwidth.round2 never started"));
}

TEST(Junit, KeepsTheMeasurementsOfAPassingCaseHoweverMuchItSays) {
  SampleRun run;
  run.measure("memory.bandwidth", 123).findings = {{Verdict::pass, Action::none, "note", std::string(8000, 'x')}};
  EXPECT_THAT(query(run.judged(), "//system-out"), HasSubstr("read 123 GB/s, limit >= 80"));
}

TEST(Junit, ShowsOneErrorAndNoPassWhenThereIsNoGpu) {
  EXPECT_EQ(query(report_without_gpu(), "concat(count(//testcase), count(//error), ' ', //testcase/@name)"),
            "11 run.no-driver node");
}

TEST(Junit, IsRedWhenEveryCaseWasSkipped) {
  SampleRun run;
  run.measure("memory.bandwidth", 0).not_applicable = "no such unit";
  run.cases[0].measurements.clear();
  EXPECT_EQ(query(run.judged(), "concat(//skipped/@message, ' ', count(//error))"), "no such unit 1");
}

TEST(Junit, GivesFindingsOfTheSameKindNamesOfTheirOwn) {
  Report report = report_without_gpu();
  report.findings.push_back(report.findings.front());
  EXPECT_EQ(query(report, "//testcase[2]/@name"), "run.no-driver node (2)");
}

TEST(Junit, KeepsHostileTextAsValidText) {
  const Report report = hostile_report();
  EXPECT_EQ(query(report, "count(//script)"), "0");
  EXPECT_THAT(query(report, "//error"), HasSubstr("<script>alert(1)</script>]]>&"));
  const std::string xml = junit_xml({junit_suite(report)});
  EXPECT_EQ(xml.find_first_of("\x1b\x01\xff"), std::string::npos);
  EXPECT_THAT(xml, Not(HasSubstr("&#")));  // XML allows no control character, even by number
}

}  // namespace
}  // namespace assay::selftest
