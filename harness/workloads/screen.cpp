#include "harness/workloads/screen.hpp"

#include "harness/workloads/mismatches.hpp"

namespace assay {

double Screen::run(const SmWork& work) {
  constexpr std::size_t kMostFindings = 16;
  const kernels::SmFault fault = bench_.faults.unit_fault(bench_.device.sm_count, work.unit, work.unit);
  results_.array().poison(bench_.stream);
  const double seconds = bench_.time([&] { results_.launch(bench_.stream, work, fault); });
  const std::vector<kernels::SmResult> results = results_.array().read(bench_.stream);

  std::set<std::uint32_t> sms;
  for (const kernels::SmResult& result : results) {
    sms.insert(result.sm);
  }
  sms_covered_ = std::min(sms.size(), sms_covered_.value_or(sms.size()));
  for (Finding& finding : wrong_sms(results, work.expected.get(), work.unit, work.seed)) {
    ++mismatches_;
    if (reported_.size() < kMostFindings && reported_.insert(finding.location).second) {
      bench_.test.record.findings.push_back(std::move(finding));
    }
  }
  return seconds;
}

}  // namespace assay
