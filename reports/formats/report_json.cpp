#include "reports/formats/report_json.hpp"

#include "harness/journal/json.hpp"
#include "harness/support/clock.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportFormat = 1;

template <typename T>
void set_if(Json& json, const char* key, const std::optional<T>& value) {
  if (value) {
    json[key] = *value;
  }
}

void set_if(Json& json, const char* key, const std::string& text) {
  if (!text.empty()) {
    json[key] = text;
  }
}

Json gpu_json(const GpuReport& each) {
  Json json = each.gpu;
  json["serial"] = or_null<Json>(each.gpu.serial);
  json["verdict"] = each.verdict;
  json["model"] = or_null<Json>(each.profile.model);
  json["profile_sha256"] = each.profile.sha256;
  json["waivers"] = each.profile.waivers;
  return json;
}

Json metric_json(const JudgedMetric& metric) {
  const Measurement& measured = metric.measurement;
  Json json{{"name", metric.info.name},
            {"value", measured.not_applicable.empty() ? Json(measured.value) : Json()},
            {"unit", metric.info.unit},
            {"verdict", metric.verdict}};
  if (const auto& limit = metric.limit) {
    set_if(json, "min", limit->min);
    set_if(json, "max", limit->max);
    set_if(json, "warn_min", limit->warn_min);
    set_if(json, "warn_max", limit->warn_max);
    set_if(json, "margin_percent", metric.margin);
    json["basis"] = limit->basis;
    set_if(json, "source", limit->source);
    set_if(json, "file", limit->origin.file);
    set_if(json, "sha256", limit->origin.sha256);
  }
  set_if(json, "location", measured.location);
  set_if(json, "peak", measured.peak);
  set_if(json, "samples", measured.samples);
  set_if(json, "not_applicable", measured.not_applicable);
  return json;
}

Json case_json(const JudgedCase& judged) {
  const CaseRecord& record = judged.record;
  Json json{{"check", record.id.check},        {"gpu", record.id.gpu.empty() ? Json() : Json(record.id.gpu)},
            {"round", record.id.round},        {"verdict", judged.verdict},
            {"seconds", record.seconds},       {"workload", judged.workload},
            {"parameters", record.parameters}, {"metrics", Json::array()},
            {"findings", judged.findings}};
  for (const JudgedMetric& metric : judged.metrics) {
    json["metrics"].push_back(metric_json(metric));
  }
  set_if(json, "not_applicable", record.not_applicable);
  set_if(json, "conditions", record.conditions);
  set_if(json, "injection", judged.injection);
  return json;
}

}  // namespace

std::string report_json(const Report& report) {
  const RunPlan& plan = report.plan;
  Json json{{"schema_version", kReportFormat},
            {"verdict", report.verdict},
            {"headline", report.headline},
            {"plan", plan.plan},
            {"seconds", report.seconds},
            {"host", plan.host},
            {"started", format_time(plan.started)},
            {"suite_version", plan.suite_version},
            {"driver", or_null<Json>(driver_version(report))},
            {"command", plan.command},
            {"seed", plan.seed},
            {"complete", report.complete},
            {"injected", report.injected},
            {"partial", report.partial},
            {"not_covered", report.not_covered},
            {"thresholds", threshold_files(report)},
            {"findings", report.findings},
            {"gpus", Json::array()},
            {"cases", Json::array()},
            {"events", report.events}};
  for (const GpuReport& gpu : report.gpus) {
    json["gpus"].push_back(gpu_json(gpu));
  }
  for (const JudgedCase& judged : report.cases) {
    json["cases"].push_back(case_json(judged));
  }
  return dump_json(json, 1) + "\n";
}

}  // namespace assay
