#include "harness/verdict/headline.hpp"

#include <algorithm>
#include <set>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

constexpr std::size_t kWidth = 80;

/// Cuts at the end of a clause if that keeps enough to go on, else at a word.
std::string shortened(std::string text, std::size_t width) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  if (text.size() <= width) {
    return text;
  }
  for (std::size_t end = width; end >= width / 2; --end) {
    const bool in_brackets = text.find(')', end) < text.find('(', end);
    if (!in_brackets && text[end + 1] == ' ' && std::string_view(",;:").find(text[end]) != std::string_view::npos) {
      return text.substr(0, end);
    }
  }
  std::size_t end = text.rfind(' ', width - 3);
  if (end == std::string::npos || end < width / 2) {
    end = width - 3;
    while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) {  // inside a UTF-8 character
      --end;
    }
  }
  return text.substr(0, end) + "...";
}

/// The findings that decided the verdict, each with its GPU filled in. The run's own come first: when the run could
/// not start or go on, they hold the cause.
std::vector<Finding> deciding_findings(const Report& report) {
  std::vector<Finding> deciding;
  const auto add = [&](const std::vector<Finding>& findings, const std::string& gpu) {
    for (const Finding& finding : findings) {
      if (finding.verdict == report.verdict) {
        deciding.push_back(finding);
        deciding.back().gpu = finding.gpu.empty() ? gpu : finding.gpu;
      }
    }
  };
  add(report.findings, "");
  for (const JudgedCase& judged : report.cases) {
    add(judged.findings, judged.record.id.gpu);
  }
  return deciding;
}

std::string subject(const Finding& cause, const std::vector<Finding>& deciding, const RunPlan& plan) {
  if (cause.gpu.empty()) {
    return "";
  }
  std::set<std::string> others;
  std::ranges::transform(deciding, std::inserter(others, others.end()), &Finding::gpu);
  others.erase("");
  others.erase(cause.gpu);
  const Gpu* gpu = plan.find_gpu(cause.gpu);
  return fmt::format(" GPU {}{}", gpu != nullptr ? std::to_string(gpu->index) : cause.gpu.substr(0, 16),
                     others.empty() ? "" : fmt::format(" +{}", others.size()));
}

}  // namespace

std::string headline_of(const Report& report) {
  const std::string verdict = fmt::format("{}{}", name_of(report.verdict), report.injected ? " (injected)" : "");
  const std::vector<Finding> deciding = deciding_findings(report);
  if (report.verdict == Verdict::pass || deciding.empty()) {
    return fmt::format("{}: {}, {}, plan {}{}", verdict, counted(report.gpus.size(), "GPU"),
                       counted(report.cases.size(), "case"), name_of(report.plan.plan),
                       report.partial.empty() ? "" : " (partial)");
  }
  const Finding& cause =
      report.verdict == Verdict::error ? deciding.front() : *std::ranges::max_element(deciding, {}, &Finding::action);
  const std::string front = fmt::format("{}{}: ", verdict, subject(cause, deciding, report.plan));
  const std::string back = cause.action == Action::none ? "" : fmt::format("; {}", name_of(cause.action));
  return front + shortened(cause.message, kWidth - front.size() - back.size()) + back;
}

}  // namespace assay
