#include <algorithm>

#include "harness/workloads/bench.hpp"
#include "harness/workloads/gemm.hpp"
#include "harness/workloads/size_range.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

using kernels::Precision;

const char* size_parameter(Precision precision) {
  return precision == Precision::fp32 || precision == Precision::fp64 ? "wide_size" : "size";
}

double timed_product(Bench& bench, const Gemm& gemm, std::size_t algorithm, Precision precision) {
  gemm.poison();
  const double seconds = bench.time([&] { gemm.multiply(algorithm); }, bench.test.parameters.real("gap"));
  bench.faults.strike(bench.stream, gemm.product(), Gemm::kPoison.inverse());
  gemm.verify(bench.log.get());
  bench.expect_clean_log("the " + std::string(name_of(precision)) + " product");
  return gemm.operations() / seconds / 1e12;
}

/// The trials only choose; the rate that is judged is measured afresh.
std::vector<double> rates_of_fastest(Bench& bench, const Gemm& gemm, Precision precision) {
  std::vector<double> trials(bench.test.injection ? 1 : gemm.algorithms());
  for (std::size_t algorithm = 0; algorithm < trials.size(); ++algorithm) {
    trials[algorithm] = median(
        sample({.at_least = 1, .cap_seconds = 0}, [&] { return timed_product(bench, gemm, algorithm, precision); }));
  }
  const auto fastest = static_cast<std::size_t>(std::ranges::max_element(trials) - trials.begin());
  return sample(sampling_of(bench.test), [&] { return timed_product(bench, gemm, fastest, precision); });
}

void run(Case& test) {
  Bench bench(test);
  const std::vector precisions = chosen<Precision>(test, "precisions");
  bench.faults.spread_over(precisions.size());
  wait_for_scrubbing();
  for (const Precision precision : precisions) {
    const std::string metric(name_of(precision));
    if (const auto peak = gemm_peak(bench.device, precision)) {
      const auto size = static_cast<std::uint32_t>(test.parameters.integer(size_parameter(precision)));
      const Gemm gemm(bench.stream, precision, size, bench.fresh_seed());
      test.measure(metric, rates_of_fastest(bench, gemm, precision), peak);
    } else {
      test.metric_not_applicable(metric, "the GPU has no tensor cores for this precision");
    }
  }
}

void preflight(const Parameters& parameters, const Gpu& gpu) {
  for (const Precision precision : all_of<Precision>()) {
    const char* const name = size_parameter(precision);
    require_device_memory(gpu, static_cast<double>(gemm_bytes(precision, parameters.integer(name))), name);
  }
  load_cublaslt();
}

std::vector<MetricInfo> rates() {
  std::vector<MetricInfo> metrics;
  std::ranges::transform(all_of<Precision>(), std::back_inserter(metrics),
                         [](Precision each) { return arithmetic_rate(each, 0.08); });
  return metrics;
}

const Registration kCheck({
    .info =
        {.name = "compute.gemm",
         .summary = "cuBLASLt matrix products, every element verified",
         .order = 70,
         .parameters = {choice_parameter("precisions", "the precisions to time", names_of(all_of<Precision>())),
                        {.name = "size", .value = "8192", .help = "rows and columns, rounded up to 16", .max = 49152},
                        {.name = "wide_size", .value = "4096", .help = "the same for fp32 and fp64", .max = 24576},
                        gap_parameter(),
                        samples_parameter("7")},
         .metrics = rates(),
         .faults = {fault::kBitFlip, fault::kNan, fault::kUnwritten}},
    .run = run,
    .preflight = preflight,
});

}  // namespace
}  // namespace assay
