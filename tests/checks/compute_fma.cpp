#include "harness/cuda/peaks.hpp"
#include "harness/workloads/bursts.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

using kernels::Precision;

void run(Case& test) {
  Bench bench(test);
  const std::vector precisions = chosen<Precision>(test, "precisions");
  std::vector<SmWork> works;  // all at once, so that the CPU replays them side by side
  works.reserve(precisions.size());
  for (const Precision precision : precisions) {
    works.push_back(fma_work(bench.device, precision, bench.fresh_seed(), test.parameters.real("burst")));
  }

  Bursts bursts(bench, sampling_of(test), test.parameters.real("gap"));
  bench.faults.spread_over(precisions.size());
  for (std::size_t index = 0; index < works.size(); ++index) {
    test.measure(works[index].unit, bursts.rates(works[index]), fma_peak(bench.device, precisions[index]));
  }
  bursts.speeds().record(test);
}

const Registration kCheck({
    .info = {.name = "compute.fma",
             .summary = "multiply-add rates, equal to the CPU's bit for bit, and the slowest SM",
             .from_plan = Plan::quick,
             .order = 40,
             .parameters = burst_parameters({Precision::fp32, Precision::fp64, Precision::fp16}),
             .metrics = with_sm_speeds({arithmetic_rate(Precision::fp32, 0.4), arithmetic_rate(Precision::fp64, 0.4),
                                        arithmetic_rate(Precision::fp16, 0.2)}),
             .faults = {fault::kBitFlip, fault::kNan, fault::kUnwritten, fault::kSlowSm}},
    .run = run,
});

}  // namespace
}  // namespace assay
