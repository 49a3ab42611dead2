#pragma once

#include <gmock/gmock.h>

#include "tests/selftest/common/hostile.hpp"
#include "tests/selftest/common/sample_run.hpp"

namespace assay::selftest {

using testing::HasSubstr;
using testing::Not;

inline std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

/// Three GPUs, of which the last misses a ceiling.
inline SampleRun run_with_one_failure() {
  SampleRun run(3);
  run.measure_each("launch.latency", {5, 6, 45});
  return run;
}

/// Hostile text wherever outside text can come in, put into the judged run so that no journal has cleaned it.
inline Report hostile_report() {
  Report report = run_with_one_failure().judged();
  report.plan.host = report.headline = kHostile;
  report.plan.command = {kHostile};
  report.plan.gpus[0].name = report.gpus[0].gpu.name = kHostile;
  report.plan.gpus[0].serial = report.gpus[0].gpu.serial = kHostile;
  report.partial = report.not_covered = {kHostile};
  report.events = {{.text = kHostile}};
  report.findings = {{Verdict::error, Action::fix_environment, "busy", "in use by " + kHostile}};
  report.cases[0].record.tables = {
      {"transfer-sweep", kHostile, {"bytes", "kind", "direction", "gb_per_s"}, {{"8", kHostile, kHostile, "1"}}}};
  return report;
}

inline Report injected_report() {
  SampleRun run;
  run.measure("memory.bandwidth", 100);
  run.plan.cases[0].injection = {"flip", 7};
  return run.judged();
}

/// The driver is absent: no GPU, and a finding of the node alone.
inline Report report_without_gpu() {
  SampleRun run(0);
  run.others.emplace_back(
      RunFinding{1001, {Verdict::error, Action::fix_environment, "no-driver", "there is no driver"}});
  return run.judged();
}

}  // namespace assay::selftest
