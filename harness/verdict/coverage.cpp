#include "harness/verdict/coverage.hpp"

#include <algorithm>
#include <set>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

void add_once(std::vector<std::string>& lines, std::string line) {
  if (std::ranges::count(lines, line) == 0) {
    lines.push_back(std::move(line));
  }
}

void add_checks(std::vector<std::string>& lines, const Report& report) {
  std::set<std::string> planned;
  for (const JudgedCase& judged : report.cases) {
    planned.insert(judged.record.id.check);
  }
  std::vector<std::string> outside;
  for (const CheckInfo& check : report.plan.checks) {
    if (!planned.contains(check.name)) {
      outside.push_back(check.name);
    } else if (!check.not_validated.empty()) {
      lines.push_back(fmt::format("{}, not yet validated on real hardware: {}", check.name, check.not_validated));
    }
  }
  if (!outside.empty()) {
    lines.push_back("checks outside this run: " + join(outside, ", "));
  }
}

void add_not_applicable(std::vector<std::string>& lines, const CaseRecord& record) {
  if (!record.not_applicable.empty()) {
    add_once(lines, fmt::format("{}: {}", record.id.check, record.not_applicable));
  }
  for (const Measurement& measurement : record.measurements) {
    if (!measurement.not_applicable.empty()) {
      add_once(lines, fmt::format("{}.{}: {}", record.id.check, measurement.name, measurement.not_applicable));
    }
  }
}

/// A layer for a mixed fleet may rightly miss this node, but so does one with a mistyped device id.
void add_unused_layers(std::vector<std::string>& lines, const Report& report) {
  for (const ThresholdFile& file : report.plan.thresholds) {
    const auto uses = [&](const GpuReport& gpu) {
      return std::ranges::count(gpu.profile.layers, file.path, &Origin::file) > 0;
    };
    if (!report.gpus.empty() && std::ranges::none_of(report.gpus, uses)) {
      lines.push_back(fmt::format("the limits in {}, which is for other device ids", file.path));
    }
  }
}

}  // namespace

std::vector<std::string> not_covered_by(const Report& report) {
  std::vector<std::string> lines{"the network between nodes", "the video and image engines"};
  add_checks(lines, report);
  add_unused_layers(lines, report);
  for (const JudgedCase& judged : report.cases) {
    add_not_applicable(lines, judged.record);
  }
  for (const GpuReport& gpu : report.gpus) {
    for (const auto& [reading, reason] : gpu.profile.waivers) {
      add_once(lines, fmt::format("the reading '{}' is waived: {}", reading, reason));
    }
  }
  return lines;
}

std::vector<std::string> why_partial(const Report& report) {
  std::vector<std::string> reasons = report.plan.partial;
  for (const JudgedCase& judged : report.cases) {
    if (report.plan.partial.empty() && !judged.record.changed_workload.empty()) {
      add_once(reasons, fmt::format("the workload of {} was changed", judged.record.id.check));
    }
  }
  for (const Gpu& gpu : report.plan.gpus) {
    if (!gpu.partition.empty()) {
      reasons.push_back(fmt::format("only one MIG slice of GPU {} was tested", gpu.index));
    }
  }
  if (report.injected) {
    reasons.emplace_back("faults were injected on purpose");
  }
  return reasons;
}

}  // namespace assay
