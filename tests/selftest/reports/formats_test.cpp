#include <nlohmann/json.hpp>
#include <set>

#include "harness/support/text.hpp"
#include "reports/console.hpp"
#include "reports/formats/csv.hpp"
#include "reports/formats/ocp.hpp"
#include "reports/formats/prometheus.hpp"
#include "reports/formats/report_json.hpp"
#include "reports/run_reports.hpp"
#include "tests/selftest/reports/runs.hpp"

namespace assay::selftest {
namespace {

using nlohmann::json;

std::vector<json> artifacts(const Report& report) {
  std::vector<json> all;
  for (const std::string& line : split(ocp_stream(report), '\n')) {
    all.push_back(json::parse(line));
  }
  return all;
}

TEST(ReportJson, GivesEachValueWithItsLimitAndTheLimitsOrigin) {
  const SampleRun run = run_with_one_failure();
  json report = json::parse(report_json(run.judged()));
  EXPECT_EQ(report["schema_version"], 1);
  EXPECT_EQ(report["verdict"], "FAIL");
  EXPECT_EQ(report["host"], "node01");
  EXPECT_EQ(report["gpus"][1]["verdict"], "PASS");
  EXPECT_TRUE(report["gpus"][1].at("serial").is_null());
  EXPECT_EQ(report["cases"][2]["gpu"], "GPU-2");
  EXPECT_EQ(report["cases"][2]["findings"][0]["action"], "inspect");
  EXPECT_EQ(report["cases"][2]["metrics"][0], json({{"name", "wall"},
                                                    {"value", 45},
                                                    {"unit", "us"},
                                                    {"verdict", "FAIL"},
                                                    {"max", 30},
                                                    {"warn_max", 10},
                                                    {"margin_percent", -50},
                                                    {"basis", "site"},
                                                    {"file", "model.json"},
                                                    {"sha256", sha256(run.plan.thresholds[0].text)}}));
}

TEST(ReportJson, HasNullAndNoNumberWhereNothingWasMeasured) {
  SampleRun run;
  run.measure("memory.bandwidth", NAN).measurements[0].samples = summarize({});
  json metric = json::parse(report_json(run.judged()))["cases"][0]["metrics"][0];
  EXPECT_TRUE(metric.at("value").is_null());
  EXPECT_TRUE(metric.at("samples").at("median").is_null());
}

TEST(ReportJson, ParsesWithHostileText) {
  EXPECT_THAT(json::parse(report_json(hostile_report()))["host"].get<std::string>(), HasSubstr("<script>"));
}

TEST(Csv, DisarmsFormulasAndLeavesNumbers) {
  EXPECT_EQ(csv_line({"=1+1", " @x", "-2+3", "+cmd", "\t=1", "-0.25", "+3", "a,\"b\"", "x;=1", "a\nb"}),
            "'=1+1,' @x,'-2+3,'+cmd,' =1,-0.25,+3,\"a,\"\"b\"\"\",\"x;=1\",a b\n");
}

TEST(Csv, JoinsTheTablesOfOneNameAndStaysInTheFolder) {
  SampleRun run(2);
  run.measure("launch.latency", 5, 0).tables = {{"../up", "", {"x"}, {{"1"}}}, {"", "printed only", {"y"}, {}}};
  run.measure("launch.latency", 5, 1).tables = {{"../up", "", {"x"}, {{"2"}}}};
  EXPECT_THAT(table_files(run.judged()),
              testing::ElementsAre(testing::Pair("_..-up.csv",
                                                 "x,host,pci,gpu,check,round,injected\n"
                                                 "1,node01,0000:18:00.0,GPU-0,launch.latency,0,\n"
                                                 "2,node01,0000:19:00.0,GPU-1,launch.latency,0,\n")));
}

TEST(Prometheus, GivesVerdictsValuesAndLimitsWithEachSeriesOnce) {
  const std::string text = prometheus_text(run_with_one_failure().judged());
  const std::string labels = R"({host="node01",plan="standard",pci="0000:1a:00.0",uuid="GPU-2",check="launch.latency",)"
                             R"(round="0",metric="wall",unit="us"})";
  EXPECT_THAT(text, HasSubstr("gpu_assay_run_success{host=\"node01\",plan=\"standard\"} 0"));
  EXPECT_THAT(text, HasSubstr("gpu_assay_value" + labels + " 45"));
  EXPECT_THAT(text, HasSubstr("gpu_assay_limit_max" + labels + " 30"));
  std::set<std::string> series;
  for (const std::string& line : split(text, '\n')) {
    EXPECT_TRUE(series.insert(line.substr(0, line.rfind(' '))).second) << line;
  }
}

TEST(Prometheus, KeepsHostileTextWithinItsLabel) {
  for (const std::string& line : split(prometheus_text(hostile_report()), '\n')) {
    EXPECT_THAT(line, testing::MatchesRegex(R"(# .*|gpu_assay_[a-z_]+\{([a-z]+="([^"\\]|\\["\\])*",?)+\} [-0-9.e+]+)"));
  }
}

TEST(Ocp, IsNumberedAndBlamesTheListedHardware) {
  const std::vector<json> all = artifacts(run_with_one_failure().judged());
  std::vector<std::string> diagnoses;
  for (std::size_t index = 0; index < all.size(); ++index) {
    EXPECT_EQ(all[index].at("sequenceNumber"), index);
    if (const json found = all[index].value("/testStepArtifact/diagnosis"_json_pointer, json()); !found.is_null()) {
      diagnoses.push_back(found.value("hardwareInfoId", "") + " " + found.value("type", ""));
    }
  }
  EXPECT_THAT(diagnoses, testing::ElementsAre("GPU-0 PASS", "GPU-1 PASS", "GPU-2 FAIL"));
  EXPECT_EQ(all.front().at("schemaVersion"), json({{"major", 2}, {"minor", 0}}));
  EXPECT_EQ(all.back().at("testRunArtifact").at("testRunEnd"), json({{"status", "COMPLETE"}, {"result", "FAIL"}}));
}

TEST(Ocp, GivesNoResultForARunThatCouldNotJudge) {
  EXPECT_EQ(artifacts(report_without_gpu()).back().at("testRunArtifact").at("testRunEnd"),
            json({{"status", "ERROR"}, {"result", "NOT_APPLICABLE"}}));
}

TEST(EveryReport, SaysThatAFaultWasInjected) {
  const Scratch out;
  write_reports(injected_report(), out.path());
  for (const auto& [file, mark] : {std::pair{"report.json", R"("injected": true)"},
                                   {"junit.xml", R"("injected" value="true")"},
                                   {"report.html", "INJECTED"},
                                   {"ocp.jsonl", "INJECTED"},
                                   {"gpu-assay.prom", R"(injected{host="node01",plan="standard"} 1)"}}) {
    EXPECT_THAT(read_file(out / file), HasSubstr(mark)) << file;
  }
  EXPECT_THAT(report_text(injected_report(), Style::plain), HasSubstr("INJECTED"));
}

TEST(EveryReport, TellsOfAFaultThatHasNoGpu) {
  const Scratch out;
  write_reports(report_without_gpu(), out.path());
  for (const char* file : {"report.json", "junit.xml", "report.html", "ocp.jsonl"}) {
    EXPECT_THAT(read_file(out / file), HasSubstr("there is no driver")) << file;
  }
  EXPECT_THAT(read_file(out / "gpu-assay.prom"), HasSubstr(R"(run_verdict{host="node01",plan="standard"} 3)"));
}

TEST(EveryReport, LeavesNoOlderReportWhenWritingFails) {
  const Scratch out;
  write_reports(injected_report(), out.path());
  std::filesystem::create_directory(out / fmt::format("junit.xml.{}.part", getpid()));
  EXPECT_ANY_THROW(write_reports(report_without_gpu(), out.path()));
  EXPECT_FALSE(std::filesystem::exists(out / "report.html"));
}

}  // namespace
}  // namespace assay::selftest
