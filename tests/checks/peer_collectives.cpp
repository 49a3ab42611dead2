#include "harness/peer/collectives.hpp"
#include "harness/workloads/injector.hpp"
#include "harness/workloads/size_range.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

void run(Case& test) {
  if (test.plan.gpus.size() < 2) {
    test.record.not_applicable = "the run has one GPU";
    return;
  }
  measure_collectives(test, test.plan.gpus, sizes_in_range(test.parameters), test.parameters.integer("samples"));
}

void preflight(const Parameters& parameters, const Gpu& gpu) {
  require_device_memory(gpu, 2 * parameters.real("max"), "max");
  sizes_in_range(parameters);
  if (parameters.gpu_count() > 1) {
    load_nccl();
  }
}

const Registration kCheck({
    .info = {.name = "peer.collectives",
             .summary = "NCCL all-reduce and all-to-all over the node, by size",
             .needs = Needs::all_gpus,
             .order = 84,
             .parameters = size_range_parameters("1KiB", "1GiB", "16") + std::vector{samples_parameter("5")},
             .metrics = {for_information("allreduce", "GB/s"), for_information("alltoall", "GB/s")},
             .faults = {fault::kCorruptTransfer},
             .not_validated = "more than one rank"},
    .run = run,
    .preflight = preflight,
});

}  // namespace
}  // namespace assay
