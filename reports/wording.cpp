#include "reports/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/support/text.hpp"

namespace assay {

const Gpu* find_gpu(const RunPlan& plan, const std::string& id) {
  const auto found = std::ranges::find_if(plan.gpus, [&](const Gpu& gpu) { return gpu.uuid == id || gpu.pci == id; });
  return id.empty() || found == plan.gpus.end() ? nullptr : &*found;
}

std::string slot_of(const RunPlan& plan, const std::string& id) {
  if (const Gpu* gpu = find_gpu(plan, id); gpu != nullptr && !gpu->pci.empty()) {
    return gpu->pci;
  }
  return id.empty() ? "node" : id;
}

std::string gpu_label(const RunPlan& plan, const std::string& id) {
  if (const Gpu* gpu = find_gpu(plan, id)) {
    return fmt::format("GPU {} ({})", gpu->index, gpu->pci);
  }
  return id.empty() ? "node" : "GPU " + id;
}

std::string gpu_list(const RunPlan& plan, const std::vector<std::string>& ids) {
  std::set<int> indices;
  std::set<std::string> others;
  for (const std::string& id : ids) {
    if (const Gpu* gpu = find_gpu(plan, id)) {
      indices.insert(gpu->index);
    } else {
      others.insert(slot_of(plan, id));
    }
  }
  std::vector<std::string> parts;
  for (const int index : indices) {
    if (!indices.contains(index - 1)) {
      parts.push_back(std::to_string(index));
    } else if (!indices.contains(index + 1)) {
      parts.back() += fmt::format("-{}", index);
    }
  }
  parts.insert(parts.end(), others.begin(), others.end());
  return join(parts, ",");
}

std::string quantity_text(double value, const std::string& unit) {
  return format_number(value) + (unit.empty() || unit == "count" ? "" : " " + unit);
}

std::string limit_text(const Limit& limit) {
  std::vector<std::string> parts;
  const auto add = [&](const std::optional<double>& bound, fmt::format_string<std::string> format) {
    if (bound) {
      parts.push_back(fmt::format(format, format_number(*bound)));
    }
  };
  add(limit.min, ">= {}");
  add(limit.max, "<= {}");
  add(limit.warn_min, "(warn < {})");
  add(limit.warn_max, "(warn > {})");
  return join(parts, " ");
}

std::string percent_text(double percent) { return fmt::format("{:+.1f}%", percent); }

std::string metric_text(const JudgedMetric& metric) {
  const Measurement& measured = metric.measurement;
  if (!measured.not_applicable.empty()) {
    return fmt::format("{} not applicable: {}", metric.info.name, measured.not_applicable);
  }
  std::string text = metric.info.name + " " + quantity_text(measured.value, metric.info.unit);
  if (const auto& limit = metric.limit) {
    text += fmt::format(", limit {} ({}{}{})", limit_text(*limit), name_of(limit->basis),
                        limit->origin.file.empty() ? "" : ", ", limit->origin.file);
  }
  return metric.margin ? text + ", margin " + percent_text(*metric.margin) : text;
}

std::string cause_text(const Finding& finding) {
  const bool located = finding.message.find(finding.location) != std::string::npos;
  return located ? finding.message : fmt::format("{} [{}]", finding.message, finding.location);
}

std::string finding_text(const Finding& finding) {
  const std::string cause = cause_text(finding);
  return finding.action == Action::none ? cause : fmt::format("{} -> {}", cause, name_of(finding.action));
}

std::string_view finding_label(Verdict verdict) { return verdict == Verdict::pass ? "NOTE" : name_of(verdict); }

std::vector<std::string> run_marks(const Report& report) {
  std::vector<std::string> marks;
  if (report.injected) {
    marks.emplace_back("INJECTED: faults were planted on purpose, so this run says nothing about the hardware");
  }
  if (!report.complete) {
    marks.emplace_back("INCOMPLETE: the run did not reach its end");
  }
  if (!report.partial.empty()) {
    marks.push_back("PARTIAL, so not an acceptance: " + join(report.partial, "; "));
  }
  return marks;
}

std::vector<Origin> threshold_files(const Report& report) {
  std::vector<Origin> files;
  for (const GpuReport& gpu : report.gpus) {
    for (const Origin& layer : gpu.profile.layers) {
      if (std::ranges::find(files, layer.sha256, &Origin::sha256) == files.end()) {
        files.push_back(layer);
      }
    }
  }
  return files;
}

std::vector<CheckFinding> all_findings(const Report& report) {
  std::vector<CheckFinding> all;
  all.reserve(report.findings.size());
  for (const Finding& finding : report.findings) {
    all.push_back({.finding = finding});
  }
  for (const JudgedCase& judged : report.cases) {
    for (Finding finding : judged.findings) {
      if (finding.gpu.empty()) {
        finding.gpu = judged.record.id.gpu;
      }
      all.push_back({judged.record.id.check, std::move(finding)});
    }
  }
  std::ranges::stable_sort(all, std::greater{}, [](const CheckFinding& each) { return each.finding.verdict; });
  return all;
}

std::vector<SharedFinding> shared_findings(const Report& report) {
  std::vector<SharedFinding> shared;
  std::map<std::tuple<std::string, Verdict, std::string>, std::size_t> places;
  for (const CheckFinding& each : all_findings(report)) {
    const auto [place, added] =
        places.try_emplace({each.check, each.finding.verdict, finding_text(each.finding)}, shared.size());
    if (added) {
      shared.push_back({each, {}});
    }
    shared[place->second].gpus.push_back(each.finding.gpu);
  }
  return shared;
}

std::string csv_name(const Table& table) {
  std::string name = table.name;
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, '-');
  return name + ".csv";
}

std::vector<std::vector<const JudgedCase*>> cases_by_check(const Report& report) {
  std::vector<std::vector<const JudgedCase*>> checks;
  std::map<std::string, std::size_t> places;
  for (const JudgedCase& judged : report.cases) {
    const auto [place, added] = places.try_emplace(judged.record.id.check, checks.size());
    (added ? checks.emplace_back() : checks[place->second]).push_back(&judged);
  }
  return checks;
}

}  // namespace assay
