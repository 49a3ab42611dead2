#include <fmt/core.h>

#include "harness/cli/command.hpp"
#include "harness/limits/threshold_files.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "reports/fleet/fleet_reports.hpp"
#include "reports/fleet/hosts_file.hpp"
#include "reports/printable.hpp"
#include "reports/run_reports.hpp"

namespace assay {
namespace {

struct Options {
  std::vector<Path> runs;
  std::optional<Path> expect_hosts;
  std::optional<std::string> require_plan;
  std::vector<Path> thresholds;
  Path out = "assay-fleet";
};

Demands demands_of(const Options& options) {
  Demands demands;
  if (options.expect_hosts) {
    demands.hosts = read_hosts_file(*options.expect_hosts);
  }
  if (options.require_plan) {
    demands.plan = enum_named<Plan>(lower_case(*options.require_plan));
    if (!demands.plan || demands.plan == Plan::prove) {
      throw InputError("'{}' is not a plan; use probe, quick, standard, acceptance or burn-in", *options.require_plan);
    }
  }
  return demands;
}

/// This installation's model files, then the given layers. Nothing of the run's own is kept, as it may be looser.
DemandedLimits demanded_limits(const std::vector<Path>& layers) {
  if (layers.empty()) {
    return {};
  }
  return [&layers, known = catalogue()](const RunPlan& plan) {
    std::vector<CheckInfo> checks = known;  // the run may be of a release with other checks
    std::ranges::copy_if(plan.checks, std::back_inserter(checks), [&](const CheckInfo& check) {
      return std::ranges::count(known, check.name, &CheckInfo::name) == 0;
    });
    return load_thresholds(plan.gpus, layers, checks);
  };
}

int merge(const Options& options) {
  const Demands demands = demands_of(options);
  refuse_run_folder(options.out);
  const Fleet fleet = merge_fleet(collect_runs(options.runs, demanded_limits(options.thresholds)), demands);
  write_fleet_reports(fleet, options.out);
  fmt::print("Reports: {}\n\n{}", printable((options.out / "fleet.html").native()), fleet_text(fleet, stdout_style()));
  return exit_code(fleet.verdict);
}

CommandBody declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("runs", options->runs, "Run folders, or folders that hold them at any depth")
      ->required()
      ->type_name("RUN");
  app.add_option("--expect-hosts", options->expect_hosts, "The hosts that must have reported: names, or node[01-64]")
      ->type_name("FILE");
  app.add_option("--require-plan", options->require_plan, "Only a whole run of this plan counts")->type_name("PLAN");
  app.add_option("--thresholds", options->thresholds,
                 "Judge every run by the model files and this one, in place of its own limits; repeatable")
      ->allow_extra_args(false)
      ->type_name("FILE");
  app.add_option("--out", options->out, "Where the reports go; by default assay-fleet")->type_name("DIR");
  return [options] { return merge(*options); };
}

const Command kFleet(
    "fleet", "Merge many runs: missing hosts, outliers, mixed firmware and each board's history",
    {"gpu-assay fleet /shared/assay-runs",
     "gpu-assay fleet runs --expect-hosts hosts.txt --require-plan acceptance --thresholds contract.json"},
    declare);

}  // namespace
}  // namespace assay
