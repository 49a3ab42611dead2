#include <algorithm>

#include "harness/burn/gpu_rig.hpp"
#include "harness/burn/shared_peers.hpp"
#include "harness/support/errors.hpp"
#include "harness/workloads/gemm.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

void run(Case& test) {
  Bench bench(test);
  BurnSettings settings{.phases = chosen<Phase>(test, "phases"),
                        .duration = test.parameters.real("duration"),
                        .cycle = test.parameters.real("cycle"),
                        .cool_down = test.parameters.real("cool_down"),
                        .max_temperature_c = static_cast<int>(test.parameters.integer("max_temperature"))};
  std::optional<SharedPeers> shared;
  if (std::ranges::count(settings.phases, Phase::peer_links) != 0) {
    shared.emplace(bench);
    if (shared->peers().empty()) {
      std::erase(settings.phases, Phase::peer_links);
    }
  }
  test.services.barrier({});
  if (settings.phases.empty()) {
    test.record.not_applicable = "the GPU has no direct path to another";
  } else {
    GpuRig rig(bench, chosen<TensorSource>(test, "tensor_source").front(),
               shared ? shared->peers() : std::vector<PeerMemory>{});
    burn(test, rig, settings);
  }
  if (shared) {
    shared->close();
  }
}

void preflight(const Parameters& parameters, const Gpu& /*gpu*/) {
  const std::vector<std::string> sources = parameters.names("tensor_source");
  if (sources.size() != 1) {
    throw InputError("tensor_source takes one name");
  }
  if (sources.front() == name_of(TensorSource::cublaslt)) {
    load_cublaslt();
  }
}

std::vector<ParameterInfo> parameters() {
  ParameterInfo phases = choice_parameter("phases", "the loads of a cycle", names_of(all_of<Phase>()));
  phases.by_plan = {{"quick", "mixed"}, {"prove", "mixed"}, {"burn-in", phases.value}};
  phases.value = "mixed,fp32,fp64,host_link";
  ParameterInfo source =
      choice_parameter("tensor_source", "whose kernel loads the tensor cores", names_of(all_of<TensorSource>()));
  source.value = "auto";
  return {{.name = "duration",
           .type = ParameterType::seconds,
           .value = "15s",
           .help = "of load",
           .max = 90 * 86400,
           .by_plan = {{"quick", "1s"}, {"prove", "1s"}, {"acceptance", "5min"}, {"burn-in", "24h"}},
           .changes_workload = false},
          phases,
          {.name = "cycle",
           .type = ParameterType::seconds,
           .value = "1h",
           .help = "roughly how often the phases repeat",
           .min = 5,
           .changes_workload = false},
          {.name = "cool_down",
           .type = ParameterType::seconds,
           .value = "3min",
           .help = "idle time between cycles",
           .min = 0,
           .changes_workload = false},
          {.name = "max_temperature",
           .value = "95",
           .help = "degrees C at which the load stops, if the GPU's own limit is not lower",
           .max = 110,
           .changes_workload = false},
          source};
}

MetricInfo sustained(std::string name, std::string unit, double fallback) {
  MetricInfo metric = chip_rate(std::move(name), std::move(unit), fallback);
  metric.bound = Bound::sustained;
  return metric;
}

const Registration kCheck({
    .info = {.name = "burn.sustained",
             .summary = "verified load at the power limit on all GPUs; each rate is that of its worst window",
             .from_plan = Plan::quick,
             .needs = Needs::together,
             .order = 65,
             .parameters = parameters(),
             .metrics = {sustained("tensor", "TFLOP/s", 0.04),
                         sustained("memory", "GB/s", 0.1),
                         sustained("fp32", "TFLOP/s", 0.25),
                         sustained("fp64", "TFLOP/s", 0.25),
                         sustained("tensor_alone", "TFLOP/s", 0.08),
                         link_rate("host_link", Bound::host),
                         for_information("peer_links", "GB/s"),
                         {.name = "power", .unit = "%", .bound = Bound::sustained, .fallback_limit = 30},
                         rule("drop", "%", Better::lower, 30),
                         for_information("thermal_margin", "C"),
                         mismatch_count()},
             .faults = {fault::flip_in("tensor"), fault::kBitFlip},
             .not_validated = "traffic between GPUs, and more than one GPU at once"},
    .run = run,
    .preflight = preflight,
});

}  // namespace
}  // namespace assay
