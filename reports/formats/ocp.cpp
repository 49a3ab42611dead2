#include "reports/formats/ocp.hpp"

#include <fmt/format.h>

#include "harness/journal/json.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/text.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

using Json = nlohmann::json;

Json dut_info(const Report& report) {
  const RunPlan& plan = report.plan;
  Json hardware = Json::array();
  Json software = Json::array();
  const auto add_software = [&](const std::string& name, const char* type, const std::optional<std::string>& version) {
    if (version) {
      software.push_back({{"softwareInfoId", name}, {"name", name}, {"softwareType", type}, {"version", *version}});
    }
  };
  add_software("NVIDIA driver", "SYSTEM", driver_version(report));
  for (const Gpu& gpu : plan.gpus) {
    hardware.push_back({{"hardwareInfoId", gpu.uuid},
                        {"name", gpu.name},
                        {"location", gpu.pci},
                        {"partType", "GPU"},
                        {"manufacturer", "NVIDIA"}});
    if (gpu.serial) {
      hardware.back()["serialNumber"] = *gpu.serial;
    }
    add_software("VBIOS of " + gpu.pci, "FIRMWARE", gpu.vbios);
  }
  return {{"dutInfoId", plan.host}, {"name", plan.host}, {"hardwareInfos", hardware}, {"softwareInfos", software}};
}

Json run_start(const Report& report) {
  const RunPlan& plan = report.plan;
  return {
      {"name", "gpu-assay"},
      {"version", plan.suite_version},
      {"commandLine", shell_words(plan.command)},
      {"parameters", {{"plan", plan.plan}, {"seed", plan.seed}, {"settings", plan.settings}}},
      {"dutInfo", dut_info(report)},
      {"metadata", {{"injected", report.injected}, {"partial", report.partial}, {"notCovered", report.not_covered}}}};
}

Json measurement(const JudgedMetric& metric) {
  const double value = metric.measurement.value;
  Json json{{"name", metric.info.name},
            {"value", std::isfinite(value) ? Json(value) : Json(format_number(value))},
            {"unit", metric.info.unit}};
  if (const auto& limit = metric.limit) {
    if (limit->min) {
      json["validators"].push_back({{"name", "min"}, {"type", "GREATER_THAN_OR_EQUAL"}, {"value", *limit->min}});
    }
    if (limit->max) {
      json["validators"].push_back({{"name", "max"}, {"type", "LESS_THAN_OR_EQUAL"}, {"value", *limit->max}});
    }
    json["metadata"] = {{"basis", limit->basis}, {"file", limit->origin.file}, {"sha256", limit->origin.sha256}};
  }
  return json;
}

class Stream {
 public:
  explicit Stream(const RunPlan& plan) : plan_(plan), time_(plan.started) {
    add("schemaVersion", {{"major", 2}, {"minor", 0}});
  }

  /// Cases overlap and are listed in the plan's order, so the stream's time holds still rather than go back.
  void advance_to(double time) { time_ = std::max(time_, time); }
  void run(const char* kind, Json body) { add("testRunArtifact", {{kind, std::move(body)}}); }

  void step(const std::string& name, const JudgedCase& judged) {
    const CaseRecord& record = judged.record;
    advance_to(record.started);
    add_to_step("testStepStart", {{"name", name}});
    advance_to(record.started + record.seconds);
    for (const JudgedMetric& metric : judged.metrics) {
      if (metric.measurement.not_applicable.empty()) {
        add_to_step("measurement", on_gpu(measurement(metric), record.id.gpu));
      }
    }
    for (const Finding& finding : judged.findings) {
      add_finding(finding, finding.gpu.empty() ? record.id.gpu : finding.gpu);
    }
    if (exit_code(judged.verdict) == 0) {
      add_to_step("diagnosis", on_gpu({{"verdict", record.id.check + "-pass"}, {"type", "PASS"}}, record.id.gpu));
    }
    const char* unjudged = judged.verdict == Verdict::na ? "SKIP" : "ERROR";
    add_to_step("testStepEnd", {{"status", is_judged(judged.verdict) ? "COMPLETE" : unjudged}});
    ++step_;
  }

  static bool is_judged(Verdict verdict) { return exit_code(verdict) != 2; }
  const std::string& text() const { return text_; }

 private:
  void add(const char* kind, Json body) {
    text_ +=
        dump_json(Json{{kind, std::move(body)}, {"sequenceNumber", sequence_++}, {"timestamp", format_time(time_)}});
    text_ += '\n';
  }

  void add_to_step(const char* kind, Json body) {
    add("testStepArtifact", {{"testStepId", std::to_string(step_)}, {kind, std::move(body)}});
  }

  /// Only hardware that the run's start lists may be referred to.
  Json on_gpu(Json body, const std::string& id) const {
    if (const Gpu* gpu = plan_.find_gpu(id)) {
      body["hardwareInfoId"] = gpu->uuid;
    }
    return body;
  }

  void add_finding(const Finding& finding, const std::string& gpu) {
    const std::string message = gpu_label(plan_, gpu) + ": " + finding_text(finding);
    if (finding.verdict == Verdict::fail) {
      add_to_step("diagnosis", on_gpu({{"verdict", finding.code}, {"type", "FAIL"}, {"message", message}}, gpu));
    } else if (finding.verdict == Verdict::error) {
      add_to_step("error", {{"symptom", finding.code}, {"message", message}});
    } else {
      add_to_step("log", {{"severity", finding.verdict == Verdict::warn ? "WARNING" : "INFO"}, {"message", message}});
    }
  }

  const RunPlan& plan_;
  double time_;
  std::size_t sequence_ = 0;
  std::size_t step_ = 0;
  std::string text_;
};

}  // namespace

std::string ocp_stream(const Report& report) {
  Stream stream(report.plan);
  stream.run("testRunStart", run_start(report));
  for (const std::string& mark : run_marks(report)) {
    stream.run("log", {{"severity", "WARNING"}, {"message", mark}});
  }
  for (const JudgedCase& judged : report.cases) {
    stream.step(case_name(judged, report.plan), judged);
  }
  if (!report.findings.empty()) {  // a diagnosis can only stand in a step
    stream.step(
        "run node",
        {.record = {.id = {.check = "run"}}, .verdict = worst_verdict(report.findings), .findings = report.findings});
  }
  stream.advance_to(report.plan.started + report.seconds);
  if (Stream::is_judged(report.verdict)) {
    stream.run("log", {{"severity", "INFO"}, {"message", report.headline}});
    stream.run("testRunEnd", {{"status", "COMPLETE"}, {"result", report.verdict == Verdict::fail ? "FAIL" : "PASS"}});
  } else {
    stream.run("error", {{"symptom", "not-judged"}, {"message", report.headline}});
    stream.run("testRunEnd", {{"status", "ERROR"}, {"result", "NOT_APPLICABLE"}});
  }
  return stream.text();
}

}  // namespace assay
