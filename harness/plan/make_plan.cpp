#include "harness/plan/make_plan.hpp"

#include <algorithm>
#include <random>

#include "harness/check/parameters.hpp"
#include "harness/limits/threshold_files.hpp"
#include "harness/plan/cases.hpp"
#include "harness/plan/earlier_runs.hpp"
#include "harness/plan/selection.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// Validates each value on the way. A burn-in lasts as long as it is asked to, so its duration is no change.
std::vector<std::string> changed_settings(const RunPlan& plan, std::span<const CheckInfo> selected) {
  for (const auto& [key, value] : plan.settings) {
    require_parameter(key, plan.checks, selected);
  }
  std::vector<std::string> changes;
  for (const CheckInfo& check : selected) {
    const Parameters parameters(check, plan);
    for (const std::string& name : parameters.changed()) {
      const std::string key = check.name + "." + name;
      if (plan.plan != Plan::burn_in || key != kBurnDuration) {
        changes.push_back(key + "=" + plan.settings.at(key));
      }
    }
  }
  return changes;
}

void require_gpu_count(const RunPlan& plan) {
  if (!plan.expect_gpus && !profile_for(plan.thresholds, plan.gpus.front()).platform.gpu_count) {
    throw InputError(
        "the plan {} must know how many GPUs this node should have: give --expect-gpus N, or a platform file from {} "
        "with --thresholds",
        name_of(plan.plan), (data_folder() / "thresholds" / "platforms").native());
  }
}

}  // namespace

RunPlan empty_plan(const RunOptions& options) {
  return {.suite_version = std::string(suite_version()),
          .host = host_name(),
          .started = wall_time(),
          .command = options.command,
          .plan = options.plan,
          .seed = options.seed.value_or(std::random_device{}()),
          .expect_gpus = options.expect_gpus,
          .wait_idle_seconds = options.wait_idle_seconds,
          .settings = options.settings};
}

RunPlan make_plan(const RunOptions& options, std::vector<CheckInfo> checks, const Discovery& discovery) {
  RunPlan plan = empty_plan(options);
  plan.checks = std::move(checks);
  plan.gpus_on_bus = discovery.gpus_on_bus;
  plan.partial = discovery.partial;

  const std::vector<CheckInfo> selected = select_checks(plan.checks, plan.plan, options.checks);
  const bool fewer_checks = selected.size() < select_checks(plan.checks, plan.plan, {}).size();
  if (fewer_checks) {
    plan.partial.push_back("only the checks " + join(options.checks, ", "));
  }
  if (const auto changes = changed_settings(plan, selected); !changes.empty()) {
    plan.partial.push_back("changed parameters: " + join(changes, ", "));
  }
  if (!discovery.gpus.empty()) {
    plan.gpus = select_gpus(discovery.gpus, options.gpus);
  }
  const bool fewer_gpus = plan.gpus.size() < discovery.gpus.size();
  if (fewer_gpus) {
    plan.partial.push_back(fmt::format("only {} of the {} visible GPUs", plan.gpus.size(), discovery.gpus.size()));
  }
  plan.thresholds = load_thresholds(plan.gpus, options.thresholds, plan.checks);
  if (is_strict(plan.plan) && !plan.gpus.empty() && !fewer_checks && !fewer_gpus) {
    require_gpu_count(plan);
  }
  look_back(plan, options);
  plan.cases = plan_cases(plan, selected, options.injections);
  return plan;
}

RunPlan listing_plan(const RunOptions& options, std::vector<CheckInfo> checks, const Discovery& discovery) {
  RunPlan plan = empty_plan(options);
  plan.checks = std::move(checks);
  plan.gpus = discovery.gpus.empty() ? std::vector{Gpu{.uuid = "absent"}} : select_gpus(discovery.gpus, options.gpus);
  plan.cases = plan_cases(plan, select_checks(plan.checks, plan.plan, options.checks), {});
  return plan;
}

}  // namespace assay
