#include "harness/cuda/peaks.hpp"
#include "harness/workloads/bursts.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

using kernels::Precision;
using kernels::TensorPath;

const std::vector kPrecisions{Precision::bf16, Precision::fp16, Precision::tf32,
                              Precision::fp8,  Precision::int8, Precision::fp64};

void run(Case& test) {
  Bench bench(test);
  const Device& device = bench.device;
  Bursts bursts(bench, sampling_of(test), test.parameters.real("gap"));
  const auto measure = [&](const std::string& metric, TensorPath path, Precision precision) {
    if (!can_run_tensor(device, path, precision)) {
      return test.metric_not_applicable(metric, tensor_peak(device, precision)
                                                    ? "there is no test on this architecture"
                                                    : "the GPU has no tensor cores for this precision");
    }
    const SmWork work = tensor_work(device, path, precision, bench.fresh_seed(), test.parameters.real("burst"));
    test.measure(metric, bursts.rates(work), tensor_peak(device, precision));
  };

  const std::vector precisions = chosen<Precision>(test, "precisions");
  bench.faults.spread_over(precisions.size());
  for (const Precision precision : precisions) {
    measure(std::string(name_of(precision)), best_tensor_path(device, precision), precision);
  }
  if (best_tensor_path(device, Precision::fp16) == TensorPath::wgmma) {
    measure("mma_fp16", TensorPath::mma, Precision::fp16);
  } else {
    test.metric_not_applicable("mma_fp16", "the other rates are those of mma.sync");
  }
  bursts.speeds().record(test);
}

std::vector<MetricInfo> rates() {
  constexpr double kFallback = 0.1;  // models differ widely in how much of their architecture's tensor rate they have
  std::vector<MetricInfo> metrics;
  metrics.reserve(kPrecisions.size() + 1);
  for (const Precision precision : kPrecisions) {
    metrics.push_back(arithmetic_rate(precision, kFallback));
  }
  metrics.push_back(chip_rate("mma_fp16", "TFLOP/s", kFallback));
  return metrics;
}

const Registration kCheck({
    .info = {.name = "compute.tensor",
             .summary = "tensor-core burst rates on operands held on the chip, and the slowest SM",
             .from_plan = Plan::quick,
             .order = 42,
             .parameters = burst_parameters(kPrecisions),
             .metrics = with_sm_speeds(rates()),
             .faults = {fault::kBitFlip, fault::kNan, fault::kUnwritten, fault::kSlowSm}},
    .run = run,
});

}  // namespace
}  // namespace assay
