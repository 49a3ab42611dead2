#include "reports/html/report_html.hpp"

#include <algorithm>
#include <cmath>

#include "harness/support/clock.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "reports/html/run_plots.hpp"
#include "reports/summary.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

View findings_view(const Report& report, bool notes) {
  View list = View::array();
  for (const SharedFinding& each : shared_findings(report)) {
    const Finding& finding = each.finding;
    const Gpu* gpu = each.gpus.size() == 1 ? report.plan.find_gpu(finding.gpu) : nullptr;
    if (notes == (finding.verdict <= Verdict::pass)) {
      list.push_back({{"verdict", finding_label(finding.verdict)},
                      {"where", where_text(each, report.plan)},
                      {"serial", gpu != nullptr ? gpu->serial.value_or("") : ""},
                      {"check", each.check},
                      {"cause", cause_text(finding)},
                      {"action", action_text(finding)}});
    }
  }
  return list;
}

View gpus_view(const Report& report) {
  View list = View::array();
  for (const GpuReport& each : report.gpus) {
    const Gpu& gpu = each.gpu;
    list.push_back({{"verdict", name_of(each.verdict)},
                    {"index", gpu.index},
                    {"name", gpu.name},
                    {"pci", gpu.pci},
                    {"serial", gpu.serial.value_or("unknown")},
                    {"vbios", gpu.vbios.value_or("unknown")},
                    {"uuid", gpu.uuid}});
  }
  return list;
}

View row_view(const SummaryRow& row) {
  constexpr double kFullBarPercent = 20;
  const bool has_margin = row.margin && std::isfinite(*row.margin);
  return {{"verdict", name_of(row.verdict)},
          {"is_check", row.is_check},
          {"notable", row.verdict > Verdict::pass},
          {"name", row.name},
          {"gpus", row.gpus},
          {"value", row.value},
          {"limit", row.limit},
          {"margin", has_margin ? percent_text(*row.margin) : ""},
          {"bar", has_margin ? std::lround(std::clamp(100 * std::abs(*row.margin) / kFullBarPercent, 3.0, 100.0)) : 0},
          {"basis", row.basis},
          {"file", Path(row.file).filename().native()}};
}

View checks_view(const Report& report) {
  View list = View::array();
  for (const auto& cases : cases_by_check(report)) {
    View rows = View::array();
    std::ranges::transform(summary_rows(cases, report.plan), std::back_inserter(rows), row_view);
    const CaseRecord& record = cases.front()->record;
    const auto info = std::ranges::find(report.plan.checks, record.id.check, &CheckInfo::name);
    const std::string summary = info == report.plan.checks.end() ? "" : info->summary;
    list.push_back({{"rows", rows}, {"summary", record.not_applicable.empty() ? summary : record.not_applicable}});
  }
  return list;
}

View counts_view(const Report& report) {
  View list = View::array();
  for (const Verdict verdict : {Verdict::fail, Verdict::error, Verdict::warn, Verdict::pass, Verdict::na}) {
    if (const auto count = std::ranges::count(report.cases, verdict, &JudgedCase::verdict)) {
      list.push_back({{"verdict", name_of(verdict)}, {"count", count}});
    }
  }
  return list;
}

}  // namespace

std::string report_html(const Report& report) {
  const RunPlan& plan = report.plan;
  View view{{"verdict", name_of(report.verdict)},
            {"headline", after_verdict(report.headline)},
            {"host", plan.host},
            {"plan", name_of(plan.plan)},
            {"started", format_time(plan.started)},
            {"duration", format_seconds(report.seconds)},
            {"driver", driver_version(report).value_or("unknown")},
            {"version", plan.suite_version},
            {"seed", plan.seed},
            {"command", shell_words(plan.command)},
            {"marks", run_marks(report)},
            {"counts", counts_view(report)},
            {"actions", findings_view(report, false)},
            {"notes", findings_view(report, true)},
            {"cards", gpus_view(report)},
            {"checks", checks_view(report)},
            {"sections", plot_sections(report)},
            {"not_covered", report.not_covered},
            {"thresholds", View::array()},
            {"events", View::array()}};
  for (const Origin& origin : threshold_files(report)) {
    view["thresholds"].push_back({{"file", origin.file}, {"sha256", origin.sha256}});
  }
  for (const Event& event : report.events) {
    view["events"].push_back((event.synthetic ? "(synthetic) " : "") + event.text);
  }
  return render_page("report", view);
}

}  // namespace assay
