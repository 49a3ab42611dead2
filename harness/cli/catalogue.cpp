#include "harness/cli/catalogue.hpp"

#include "harness/journal/codec.hpp"
#include "harness/plan/options.hpp"
#include "harness/supervisor/monitor_link.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/process.hpp"

namespace assay {

const std::vector<CheckInfo>& catalogue() {
  static const auto checks =
      decode<std::vector<CheckInfo>>(output_of({program_folder() / "gpu-assay-checks", "--assay-describe"}));
  return checks;
}

Discovery node_gpus() {
  Waiter waiter(RunOptions{}.stall_seconds, {});
  return MonitorLink(waiter).discover();
}

}  // namespace assay
