#pragma once

#include <gmock/gmock.h>

#include "reports/fleet/fleet.hpp"
#include "tests/selftest/common/sample_run.hpp"

namespace assay::selftest {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A folder of runs that a test adds to, a night at a time.
class Fleets : public testing::Test {
 protected:
  /// A run in which the board of each name, one a slot, reads memory at this rate. Its floor is 80.
  static SampleRun run_of(const std::string& host, const std::vector<std::pair<std::string, double>>& boards) {
    SampleRun run(static_cast<int>(boards.size()));
    run.plan.host = host;
    for (Gpu& gpu : run.plan.gpus) {
      const auto& [name, rate] = boards.at(gpu.index);
      gpu.uuid = "GPU-" + name;
      gpu.serial = "1650-" + name;
      gpu.vbios = "96.00.74";
      run.measure("memory.bandwidth", rate, gpu.index);
    }
    return run;
  }

  Path add(SampleRun run) {
    run.plan.started = 86400.0 * ++nights_;
    Path folder = runs_ / fmt::format("night{}/run", nights_);
    run.write(folder);
    return folder;
  }

  Fleet merged(const Demands& demands = {}, const DemandedLimits& limits = {}) const {
    return merge_fleet(collect_runs(std::array{runs_.path()}, limits), demands);
  }

  /// "VERDICT code host UUID" for each.
  static std::vector<std::string> briefly(const std::vector<FleetFinding>& findings) {
    std::vector<std::string> lines;
    lines.reserve(findings.size());
    for (const FleetFinding& each : findings) {
      lines.push_back(fmt::format("{} {} {}{}", name_of(each.finding.verdict), each.finding.code, each.host,
                                  each.board != nullptr ? " " + each.board->gpu().uuid : ""));
    }
    return lines;
  }

  Scratch runs_;
  int nights_ = 0;
};

}  // namespace assay::selftest
