#include "reports/summary.hpp"

#include <algorithm>

#include "harness/support/text.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

struct Alike {
  const JudgedMetric* first = nullptr;
  std::vector<std::string> gpus;
  std::vector<double> values;
  std::optional<double> margin;
};

std::string range_text(const Alike& alike) {
  if (!alike.first->measurement.not_applicable.empty()) {
    return "not applicable";
  }
  const auto [least, most] = std::ranges::minmax(alike.values);
  const std::string upper = quantity_text(most, alike.first->info.unit);
  return format_number(least) == format_number(most) ? upper : format_number(least) + " to " + upper;
}

SummaryRow metric_row(const Alike& alike, const RunPlan& plan) {
  SummaryRow row{.verdict = alike.first->verdict,
                 .name = alike.first->info.name,
                 .gpus = gpu_list(plan, alike.gpus),
                 .value = range_text(alike),
                 .margin = alike.margin};
  if (const auto& limit = alike.first->limit) {
    row.limit = limit_text(*limit);
    row.basis = name_of(limit->basis);
    row.file = is_from_file(limit->basis) ? limit->origin.file : "";
  }
  return row;
}

}  // namespace

std::vector<SummaryRow> summary_rows(std::span<const JudgedCase* const> cases, const RunPlan& plan) {
  std::map<Verdict, std::vector<std::string>, std::greater<>> gpus_by_verdict;
  std::map<std::string, std::size_t> order;
  std::map<std::tuple<std::size_t, Verdict, std::string>, Alike> groups;
  for (const JudgedCase* judged : cases) {
    gpus_by_verdict[judged->verdict].push_back(judged->record.id.gpu);
    for (const JudgedMetric& metric : judged->metrics) {
      const std::size_t place = order.try_emplace(metric.info.name, order.size()).first->second;
      Alike& alike = groups[{place, metric.verdict, metric.limit ? limit_text(*metric.limit) : ""}];
      alike.first = alike.first != nullptr ? alike.first : &metric;
      alike.gpus.push_back(judged->record.id.gpu);
      alike.values.push_back(metric.measurement.value);
      if (metric.margin && (!alike.margin || *metric.margin < *alike.margin)) {
        alike.margin = metric.margin;
      }
    }
  }
  std::vector<SummaryRow> rows;
  rows.reserve(gpus_by_verdict.size() + groups.size());
  for (const auto& [verdict, gpus] : gpus_by_verdict) {
    rows.push_back(
        {.verdict = verdict, .is_check = true, .name = cases.front()->record.id.check, .gpus = gpu_list(plan, gpus)});
  }
  for (const auto& [key, alike] : groups) {
    rows.push_back(metric_row(alike, plan));
  }
  return rows;
}

}  // namespace assay
