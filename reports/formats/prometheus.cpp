#include "reports/formats/prometheus.hpp"

#include <fmt/format.h>

#include <cmath>

#include "reports/printable.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

std::string label(std::string_view name, std::string_view value) {
  std::string text = fmt::format("{}=\"", name);
  for (const char letter : printable(value)) {
    text.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
  }
  return text + '"';
}

/// The samples of one name, which the format wants side by side.
class Gauge {
 public:
  Gauge(std::string_view name, std::string_view help) : name_(fmt::format("gpu_assay_{}", name)), help_(help) {}

  Gauge& add(const std::string& labels, double value) {
    samples_ += fmt::format("{}{{{}}} {}\n", name_, labels, std::isfinite(value) ? fmt::to_string(value) : "NaN");
    return *this;
  }
  Gauge& add(const std::string& labels, Verdict verdict) { return add(labels, static_cast<double>(verdict)); }

  std::string text() const {
    return samples_.empty() ? "" : fmt::format("# HELP {0} {1}\n# TYPE {0} gauge\n{2}", name_, help_, samples_);
  }

 private:
  std::string name_;
  std::string_view help_;
  std::string samples_;
};

constexpr std::string_view kVerdictHelp = "0 NA, 1 PASS, 2 WARN, 3 ERROR, 4 FAIL.";

std::string run_gauges(const Report& report, const std::string& run) {
  const auto gauge = [&](std::string_view name, std::string_view help, auto value) {
    return Gauge(name, help).add(run, value).text();
  };
  return gauge("run_verdict", kVerdictHelp, report.verdict) +
         gauge("run_success", "1 when the run's exit code was 0.", exit_code(report.verdict) == 0) +
         gauge("run_complete", "1 when the run reached its end.", report.complete) +
         gauge("run_partial", "1 when the run was narrower than its plan.", !report.partial.empty()) +
         gauge("run_injected", "1 when faults were planted on purpose.", report.injected) +
         gauge("run_start_timestamp_seconds", "When the run started.", report.plan.started) +
         gauge("run_duration_seconds", "How long the run took.", report.seconds);
}

std::string gpu_labels(const RunPlan& plan, const std::string& run, const std::string& id) {
  return fmt::format("{},{},{}", run, label("pci", slot_of(plan, id)), label("uuid", id));
}

std::string gpu_gauges(const Report& report, const std::string& run) {
  Gauge info("gpu_info", "Always 1; the labels say who the GPU is.");
  Gauge verdict("gpu_verdict", kVerdictHelp);
  for (const GpuReport& each : report.gpus) {
    const std::string gpu = gpu_labels(report.plan, run, each.gpu.uuid);
    info.add(fmt::format("{},{},{},{}", gpu, label("name", each.gpu.name),
                         label("serial", each.gpu.serial.value_or("")), label("vbios", each.gpu.vbios.value_or(""))),
             1);
    verdict.add(gpu, each.verdict);
  }
  return info.text() + verdict.text();
}

std::string case_gauges(const Report& report, const std::string& run) {
  Gauge verdict("case_verdict", kVerdictHelp);
  Gauge value("value", "A measured value, in the unit that the label gives.");
  Gauge min("limit_min", "The value fails below this.");
  Gauge max("limit_max", "The value fails above this.");
  Gauge margin("margin_ratio", "Room before the failing limit, as a share of it; negative when it is missed.");
  for (const JudgedCase& judged : report.cases) {
    const CaseId& id = judged.record.id;
    const std::string test = fmt::format("{},{},{}", gpu_labels(report.plan, run, id.gpu), label("check", id.check),
                                         label("round", std::to_string(id.round)));
    verdict.add(test, judged.verdict);
    for (const JudgedMetric& metric : judged.metrics) {
      const std::string labels =
          fmt::format("{},{},{}", test, label("metric", metric.info.name), label("unit", metric.info.unit));
      if (metric.measurement.not_applicable.empty()) {
        value.add(labels, metric.measurement.value);
      }
      if (metric.limit && metric.limit->min) {
        min.add(labels, *metric.limit->min);
      }
      if (metric.limit && metric.limit->max) {
        max.add(labels, *metric.limit->max);
      }
      if (metric.margin) {
        margin.add(labels, *metric.margin / 100);
      }
    }
  }
  return verdict.text() + value.text() + min.text() + max.text() + margin.text();
}

}  // namespace

std::string prometheus_text(const Report& report) {
  const std::string run = label("host", report.plan.host) + "," + label("plan", name_of(report.plan.plan));
  return run_gauges(report, run) + gpu_gauges(report, run) + case_gauges(report, run);
}

}  // namespace assay
