#include "reports/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/support/files.hpp"
#include "harness/support/grouped.hpp"
#include "harness/support/text.hpp"

namespace assay {

std::string slot_of(const RunPlan& plan, const std::string& id) {
  if (const Gpu* gpu = plan.find_gpu(id); gpu != nullptr && !gpu->pci.empty()) {
    return gpu->pci;
  }
  return id.empty() ? "node" : id;
}

std::string gpu_label(const RunPlan& plan, const std::string& id) {
  if (const Gpu* gpu = plan.find_gpu(id)) {
    return fmt::format("GPU {} ({})", gpu->index, gpu->pci);
  }
  return id.empty() ? "node" : "GPU " + id;
}

std::string identity_text(const Gpu& gpu) {
  return fmt::format("{}, {}, serial {}", gpu.name, gpu.uuid, gpu.serial.value_or("unknown"));
}

std::string gpu_list(const RunPlan& plan, const std::vector<std::string>& ids) {
  std::set<int> indices;
  std::set<std::string> others;
  for (const std::string& id : ids) {
    if (const Gpu* gpu = plan.find_gpu(id)) {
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

std::string case_name(const JudgedCase& judged, const RunPlan& plan) {
  const CaseId& id = judged.record.id;
  return fmt::format("{} {}{}", check_and_round(id), slot_of(plan, id.gpu),
                     judged.injection ? " injected " + judged.injection->kind : "");
}

std::string shell_words(const std::vector<std::string>& words) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("-_./:,=+").find(letter) != std::string_view::npos;
  };
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    std::string escaped;
    for (const char letter : word) {
      escaped += letter == '\'' ? R"('\'')" : std::string(1, letter);
    }
    quoted.push_back(!word.empty() && std::ranges::all_of(word, is_plain) ? word : "'" + escaped + "'");
  }
  return join(quoted, " ");
}

std::optional<std::string> driver_version(const Report& report) {
  return report.before ? report.before->driver_version : std::nullopt;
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

std::string percent_text(double percent) { return percent > 999 ? ">+999%" : fmt::format("{:+.1f}%", percent); }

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

std::string_view action_text(const Finding& finding) {
  return finding.action == Action::none ? "" : name_of(finding.action);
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
  const auto words = [](const CheckFinding& each) {
    return std::tuple(each.check, each.finding.verdict, finding_text(each.finding));
  };
  std::vector<SharedFinding> shared;
  for (const auto& same : grouped(all_findings(report), words)) {
    shared.push_back({same.front(), {}});
    for (const CheckFinding& each : same) {
      shared.back().gpus.push_back(each.finding.gpu);
    }
  }
  return shared;
}

std::string where_text(const SharedFinding& shared, const RunPlan& plan) {
  const bool one = std::ranges::all_of(shared.gpus, [&](const std::string& gpu) { return gpu == shared.finding.gpu; });
  return one ? gpu_label(plan, shared.finding.gpu) : "GPU " + gpu_list(plan, shared.gpus);
}

std::string csv_name(const Table& table) { return safe_file_name(table.name) + ".csv"; }

std::vector<std::vector<const JudgedCase*>> cases_by_check(const Report& report) {
  std::vector<const JudgedCase*> cases;
  std::ranges::transform(report.cases, std::back_inserter(cases), [](const JudgedCase& judged) { return &judged; });
  return grouped(cases, [](const JudgedCase* judged) { return judged->record.id.check; });
}

}  // namespace assay
