#include "reports/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "harness/support/clock.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"
#include "reports/aligned.hpp"
#include "reports/printable.hpp"
#include "reports/summary.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

/// Up to this many checks, the reader is after detail: every metric and every titled table is printed.
constexpr std::size_t kFewChecks = 3;
constexpr std::size_t kMostFindings = 40;

std::string summary_text(const std::vector<SummaryRow>& rows, Style style) {
  std::vector<Cells> cells{{"", "check", "GPU", "value", "limit", "margin", "basis"}};
  for (const SummaryRow& row : rows) {
    const bool notable = row.verdict > Verdict::pass;
    cells.push_back({std::string(row.is_check || notable ? name_of(row.verdict) : ""),
                     (row.is_check ? "" : "  ") + row.name, row.gpus, row.value, row.limit,
                     row.margin ? percent_text(*row.margin) : "",
                     notable && !row.file.empty() ? row.basis + ", " + row.file : row.basis});
  }
  const auto lines = aligned(cells, [](std::size_t column) { return column == 3 || column == 5; });
  std::string text = lines.front() + "\n";
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const SummaryRow& row = rows[index];
    const bool plain = !row.is_check && row.verdict == Verdict::pass;
    text += painted(lines[index + 1], row.verdict, plain ? Style::plain : style) + "\n";
  }
  return text;
}

std::string tables_text(const JudgedCase& judged, const RunPlan& plan) {
  std::string text;
  for (const Table& table : judged.record.tables) {
    if (!table.title.empty()) {
      std::vector<Cells> rows{table.columns};
      rows.insert(rows.end(), table.rows.begin(), table.rows.end());
      text += fmt::format("\n{}\n  {}\n", printable(gpu_label(plan, judged.record.id.gpu) + ": " + table.title),
                          join(aligned(rows, [](std::size_t) { return true; }), "\n  "));
    }
  }
  return text;
}

std::string findings_text(const Report& report, Style style) {
  const std::vector<SharedFinding> findings = shared_findings(report);
  std::string text = findings.empty() ? "" : "\n";
  for (std::size_t index = 0; index < std::min(findings.size(), kMostFindings); ++index) {
    const SharedFinding& each = findings[index];
    const std::string gpus = where_text(each, report.plan);
    text += finding_lines(each.finding, each.finding.message.starts_with(each.check) ? gpus : gpus + " " + each.check,
                          style);
  }
  if (findings.size() > kMostFindings) {
    text += fmt::format("      and {} more, none worse, in report.html\n", findings.size() - kMostFindings);
  }
  return text;
}

std::string heading_text(const Report& report, Style style) {
  const RunPlan& plan = report.plan;
  std::string text =
      printable(fmt::format("gpu-assay {}: plan {} on {}, {}, {}, seed {}", plan.suite_version, name_of(plan.plan),
                            plan.host, format_time(plan.started), format_seconds(report.seconds), plan.seed)) +
      "\n";
  for (const GpuReport& each : report.gpus) {
    text += painted(fmt::format("{:<5}  {}  {}  serial {}", name_of(each.verdict), gpu_label(plan, each.gpu.uuid),
                                each.gpu.name, each.gpu.serial.value_or("unknown")),
                    each.verdict, style) +
            "\n";
  }
  return text;
}

std::string results_text(const Report& report, Style style) {
  const auto checks = cases_by_check(report);
  const bool detailed = checks.size() <= kFewChecks;
  std::vector<SummaryRow> rows;
  for (const auto& cases : checks) {
    std::ranges::copy_if(summary_rows(cases, report.plan), std::back_inserter(rows), [&](const SummaryRow& row) {
      return detailed || row.is_check || !row.limit.empty() || row.verdict > Verdict::pass;
    });
  }
  std::string text = rows.empty() ? "" : "\n" + summary_text(rows, style);
  std::set<std::string> files;
  for (const JudgedCase& judged : report.cases) {
    text += detailed && !judged.injection ? tables_text(judged, report.plan) : "";
    for (const Table& table : judged.record.tables) {
      if (!table.name.empty()) {
        files.insert(csv_name(table));
      }
    }
  }
  return files.empty() ? text : fmt::format("{}\nTables beside the report: {}\n", text, fmt::join(files, ", "));
}

}  // namespace

Style stdout_style() {
  const bool refused = !environment_variable("NO_COLOR").value_or("").empty() || environment_variable("TERM") == "dumb";
  return isatty(STDOUT_FILENO) != 0 && !refused ? Style::colour : Style::plain;
}

std::string painted(std::string_view text, Verdict verdict, Style style) {
  constexpr std::array kColours{"2", "32", "33", "1;35", "1;31"};
  return style == Style::plain
             ? printable(text)
             : fmt::format("\x1b[{}m{}\x1b[0m", kColours.at(static_cast<std::size_t>(verdict)), printable(text));
}

std::string finding_lines(const Finding& finding, const std::string& where, Style style) {
  std::string text =
      fmt::format("{} {}", painted(fmt::format("{:<5}", finding_label(finding.verdict)), finding.verdict, style),
                  printable(where + ": " + cause_text(finding)));
  if (finding.action != Action::none) {
    text += fmt::format("\n      action: {}", name_of(finding.action));
  }
  return text + "\n";
}

std::string case_text(const JudgedCase& judged, const RunPlan& plan, Style style) {
  const std::array cases{&judged};
  std::string text = summary_text(summary_rows(cases, plan), style) + tables_text(judged, plan);
  if (!judged.record.not_applicable.empty()) {
    text += printable("Not applicable: " + judged.record.not_applicable) + "\n";
  }
  for (const Finding& finding : judged.findings) {
    text += finding_lines(finding, gpu_label(plan, finding.gpu.empty() ? judged.record.id.gpu : finding.gpu), style);
  }
  return text;
}

std::string report_text(const Report& report, Style style) {
  std::string text = heading_text(report, style) + results_text(report, style);
  text += report.not_covered.empty() ? "" : "\nNot covered:\n";
  for (const std::string& gap : report.not_covered) {
    text += "  " + printable(gap) + "\n";
  }
  text += findings_text(report, style) + "\n";
  for (const std::string& mark : run_marks(report)) {
    text += painted(mark, Verdict::warn, style) + "\n";
  }
  return text + painted(report.headline, report.verdict, style) + "\n";
}

}  // namespace assay
