#include "reports/evidence/subject.hpp"

#include <algorithm>

#include "harness/health/events.hpp"
#include "harness/plan/selection.hpp"
#include "harness/support/pci.hpp"
#include "harness/verdict/headline.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

/// The GPUs under test, then those that only the bus, the kernel log or a finding shows.
std::vector<Gpu> known_gpus(const Report& report) {
  std::vector<Gpu> gpus = report.plan.gpus;
  const auto add = [&](std::string_view id) {
    if (const auto pci = take_pci_address(id); pci && std::ranges::count(gpus, *pci, &Gpu::pci) == 0) {
      gpus.push_back({.index = -1, .pci = *pci});
    }
  };
  if (report.before && report.before->bus) {
    std::ranges::for_each(report.before->bus->gpus, add, &BusDevice::pci);
  }
  std::ranges::for_each(report.events, add, &Event::pci);
  std::ranges::for_each(all_findings(report), add, [](const CheckFinding& each) { return each.finding.gpu; });
  return gpus;
}

void drop_synthetic(Report& report) {
  const auto synthetic = [](const Finding& finding) { return finding.code == kSynthetic; };
  std::erase_if(report.events, [](const Event& event) { return event.synthetic; });
  std::erase_if(report.findings, synthetic);
  for (JudgedCase& judged : report.cases) {
    std::erase_if(judged.findings, synthetic);
  }
}

void keep_only(Report& report, const Gpu& subject) {
  const auto is_other = [&](const std::string& id) { return !id.empty() && id != subject.uuid && id != subject.pci; };
  const auto of_other = [&](const Finding& finding) { return is_other(finding.gpu); };
  std::erase_if(report.findings, of_other);
  std::erase_if(report.gpus, [&](const GpuReport& each) { return is_other(each.gpu.uuid); });
  for (JudgedCase& judged : report.cases) {
    // Another GPU's case stays only if it blames this one.
    std::erase_if(judged.findings, [&](const Finding& finding) {
      return is_other(finding.gpu.empty() ? judged.record.id.gpu : finding.gpu);
    });
  }
  std::erase_if(report.cases,
                [&](const JudgedCase& judged) { return is_other(judged.record.id.gpu) && judged.findings.empty(); });
  std::erase_if(report.events,
                [&](const Event& event) { return event.kind != EventKind::switch_error && is_other(event.pci); });
  const auto narrow = [&](std::optional<NodeReading>& node) {
    if (node) {
      std::erase_if(node->gpus, [&](const GpuReading& each) { return is_other(each.gpu.pci); });
      std::erase_if(node->others, [&](const GpuReading& each) { return is_other(each.gpu.pci); });
    }
  };
  narrow(report.before);
  narrow(report.after);
  for (JudgedCase& judged : report.cases) {
    narrow(judged.record.health.node);
  }
}

}  // namespace

Gpu evidence_subject(const Report& report, const std::string& id) {
  const std::vector<Gpu> gpus = known_gpus(report);
  const auto by_serial = std::ranges::find(gpus, std::optional(id), &Gpu::serial);
  return by_serial != gpus.end() ? *by_serial : select_gpus(gpus, std::array{id}).front();
}

Report narrowed(Report report, const std::optional<Gpu>& subject) {
  drop_synthetic(report);
  if (subject) {
    keep_only(report, *subject);
  }
  report.verdict = worst_verdict(report.findings);
  for (JudgedCase& judged : report.cases) {
    judged.verdict = std::min(judged.verdict, worst_verdict(judged.findings));
    report.verdict = std::max(report.verdict, judged.verdict);
  }
  if (report.gpus.empty() && report.verdict < Verdict::error) {
    report.verdict = Verdict::error;
    report.findings.push_back({Verdict::error, Action::none, "not-tested", "the run did not test this GPU"});
  }
  for (GpuReport& gpu : report.gpus) {
    gpu.verdict = std::min(gpu.verdict, report.verdict);
  }
  report.headline = headline_of(report);
  return report;
}

}  // namespace assay
