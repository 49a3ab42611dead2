#include "harness/node/cuda_view.hpp"
#include "harness/node/system.hpp"
#include "tests/checks/health.hpp"

namespace assay {
namespace {

void run(Case& test) {
  const PendingCudaView cuda;  // CUDA takes longer to start than all the rest
  NodeReading node =
      read_node(test.plan.gpus, {part::identity, part::configuration, part::inforom_checksum, part::partitions});
  add_bus(node);
  add_other_gpus(node);
  node.chassis_serial = read_attribute(system_path("sys/class/dmi/id/chassis_serial"));
  node.cuda = cuda.get();
  if (!node.cuda->failure.empty()) {  // the usual cause is a fabric that is not ready
    const auto fabric = read_gpus(test.plan.gpus, {part::fabric});
    for (std::size_t index = 0; index < fabric.size(); ++index) {
      node.gpus[index].fabric = fabric[index].fabric;
    }
  }
  test.measure("gpus", static_cast<double>(std::ranges::count_if(node.gpus, &GpuReading::answered)));
  test.record.health.node = std::move(node);
}

const Registration kCheck({
    .info = {.name = "health.inventory",
             .summary = "the GPUs on the bus, in the driver and in CUDA; their size, firmware and settings",
             .from_plan = Plan::probe,
             .needs = Needs::nothing_node,
             .order = 1,
             .metrics = {health_figure("gpus", "count", Better::higher)},
             .not_validated = "nodes with several GPUs"},
    .run = run,
});

}  // namespace
}  // namespace assay
