#include "harness/workloads/bursts.hpp"

namespace assay {

std::vector<double> Bursts::rates(const SmWork& work) {
  const kernels::SmFault fault = bench_.faults.rate_fault(bench_.device.sm_count, work.unit);
  std::vector<std::vector<kernels::SmResult>> launches;
  std::vector<double> rates = sample(sampling_, [&] {
    results_.array().poison(bench_.stream);
    const double seconds = bench_.time([&] { results_.launch(bench_.stream, work, fault); }, gap_seconds_);
    launches.push_back(results_.array().read(bench_.stream));
    return work.operations * bench_.device.sm_count / seconds / 1e12;
  });
  for (const auto& results : launches) {  // afterwards, so that waiting for the CPU's answer stretches no gap
    expect_right_sms(results, work);
  }
  speeds_.add(std::span(launches).last(rates.size()));
  return rates;
}

}  // namespace assay
