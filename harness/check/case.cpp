#include "harness/check/case.hpp"

#include "harness/support/clock.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace assay {

std::uint64_t case_seed(std::uint64_t run_seed, const CaseId& id) {
  const std::string digest = sha256(fmt::format("{} {} {} {}", run_seed, id.check, id.gpu, id.round));
  return std::stoull(digest.substr(0, 16), nullptr, 16);
}

Case::Case(const CheckInfo& check, const RunPlan& run, const PlannedCase& planned, CaseServices& case_services)
    : plan(run),
      parameters(check, run),
      injection(planned.injection),
      seed(case_seed(run.seed, planned.id)),
      services(case_services),
      record{.id = planned.id,
             .started = wall_time(),
             .parameters = parameters.values(),
             .changed_workload = parameters.changed_workload()} {}

const Gpu& Case::gpu() const {
  const Gpu* found = plan.find_gpu(record.id.gpu);
  if (found == nullptr) {
    throw std::logic_error(fmt::format("{} has no GPU of its own", record.id.check));
  }
  return *found;
}

void Case::measure(std::string metric, double value, std::optional<double> peak) {
  record.measurements.push_back({.name = std::move(metric), .value = value, .peak = peak});
}

void Case::measure(std::string metric, std::vector<double> samples, std::optional<double> peak) {
  const Summary summary = summarize(std::move(samples));
  record.measurements.push_back({.name = std::move(metric), .value = summary.median, .samples = summary, .peak = peak});
}

void Case::metric_not_applicable(std::string metric, std::string reason) {
  record.measurements.push_back({.name = std::move(metric), .not_applicable = std::move(reason)});
}

void Case::mismatch(std::string message, std::string location) {
  record.findings.push_back({.verdict = Verdict::fail,
                             .action = Action::rma_candidate,
                             .code = kMismatch,
                             .message = std::move(message),
                             .location = std::move(location)});
}

void Case::note(std::string code, std::string message) {
  record.findings.push_back({.verdict = Verdict::pass, .code = std::move(code), .message = std::move(message)});
}

}  // namespace assay
