#include "harness/peer/peer_copies.hpp"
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
  measure_peer_copies(test, test.plan.gpus, test.parameters.integer("bytes"), test.parameters.integer("samples"));
}

const Registration kCheck({
    .info = {.name = "peer.copy",
             .summary = "copies between every ordered pair of GPUs; each metric is that of the worst pair",
             .needs = Needs::all_gpus,
             .order = 82,
             .parameters = {{.name = "bytes",
                             .type = ParameterType::bytes,
                             .value = "256MiB",
                             .help = "in a copy",
                             .min = kLeastPeerBytes},
                            samples_parameter("3")},
             .metrics = {for_information("copy", "GB/s"), for_information("nvlink_copy", "GB/s"),
                         for_information("kernel", "GB/s"), for_information("copy_both_ways", "GB/s"),
                         for_information("kernel_both_ways", "GB/s"), for_information("latency", "ns", Better::lower)},
             .faults = {fault::kCorruptTransfer},
             .not_validated = "copies between two GPUs; the code has run with a GPU as its own peer"},
    .run = run,
    .preflight = [](const Parameters& parameters,
                    const Gpu& gpu) { require_device_memory(gpu, 2 * parameters.real("bytes"), "bytes"); },
});

}  // namespace
}  // namespace assay
