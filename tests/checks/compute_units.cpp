#include <algorithm>

#include "harness/workloads/screen.hpp"
#include "harness/workloads/unit_work.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

void run(Case& test) {
  Bench bench(test);
  const std::vector<std::string> units = test.parameters.names("units");
  const auto iterations = static_cast<std::uint32_t>(test.parameters.integer("iterations"));
  const auto vote_factor = static_cast<std::uint32_t>(test.parameters.integer("vote_factor"));

  Screen screen(bench);
  for (const SmWork& work : unit_work(bench, units, iterations, vote_factor)) {
    screen.run(work);
  }
  std::size_t mismatches = screen.mismatches();
  if (std::ranges::count(units, "special") != 0) {
    if (const auto inaccurate = check_special_functions(bench, iterations)) {
      test.record.findings.push_back(*inaccurate);
      ++mismatches;
    }
  }

  if (screen.sms_covered() == 0 || bench.faults.missed_its_chance()) {
    test.record.not_applicable = "the GPU has no such unit";
    return;
  }
  test.measure("sms_covered", static_cast<double>(screen.sms_covered()), bench.device.sm_count);
  test.measure("mismatches", static_cast<double>(mismatches));
}

std::vector<std::string> faults() {
  std::vector<std::string> kinds = unit_names();
  std::ranges::transform(kinds, kinds.begin(), fault::flip_in);
  return kinds;
}

const Registration kCheck({
    .info = {.name = "compute.units",
             .summary = "a screen of every SM's execution units for silent wrong answers",
             .from_plan = Plan::quick,
             .order = 44,
             .parameters = {choice_parameter("units", "the units to screen", unit_names()),
                            {.name = "iterations",
                             .value = "2048",
                             .help = "of each unit, as the CPU replays it",
                             .max = 65536,
                             .by_plan = {{"prove", "256"}},
                             .changes_workload = false},
                            {.name = "vote_factor",
                             .value = "16",
                             .help = "how much longer the runs are that the SMs vote on",
                             .max = 128,
                             .by_plan = {{"prove", "2"}},
                             .changes_workload = false}},
             .metrics = {{.name = "sms_covered", .unit = "count", .bound = Bound::exact, .fallback_fraction = 1},
                         mismatch_count()},
             .faults = faults()},
    .run = run,
});

}  // namespace
}  // namespace assay
