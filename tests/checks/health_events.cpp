#include "harness/node/kmsg.hpp"
#include "tests/checks/health.hpp"

namespace assay {
namespace {

void run(Case& test) {
  NodeReading node = read_node(test.plan.gpus, {part::recovery_action});
  KernelLog log;
  test.record.health.events = log.backlog(test.plan.since.value_or(test.plan.started));
  if (log.problem()) {
    node.unknown.push_back(*log.problem());
  }
  if (test.plan.since && *test.plan.since < boot_time()) {
    test.note("since-boot", "The kernel log begins at this boot, after the time of --since");
  }
  if (!test.record.health.events.empty()) {  // to tell whose GPU an event is about
    add_bus(node);
    add_other_gpus(node);
  }
  test.record.health.node = std::move(node);
}

const Registration kCheck({
    .info = {.name = "health.events",
             .summary = "Xids, switch errors and bus errors in the kernel log, and the driver's recovery action",
             .from_plan = Plan::probe,
             .needs = Needs::nothing_node,
             .order = 6},
    .run = run,
});

}  // namespace
}  // namespace assay
