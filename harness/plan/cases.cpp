#include "harness/plan/cases.hpp"

#include <algorithm>

#include "harness/check/case.hpp"
#include "harness/plan/options.hpp"
#include "harness/support/errors.hpp"

namespace assay {
namespace {

constexpr int kFewestOfAKind = 10;
constexpr int kFewestInAll = 500;

void add_cases(std::vector<PlannedCase>& cases, const RunPlan& plan, const CheckInfo& check, int round,
               const std::string& fault = {}) {
  for (const Gpu& gpu : plan.gpus) {
    PlannedCase& added = cases.emplace_back();
    added.id = {.check = check.name, .gpu = is_node_wide(check.needs) ? "" : gpu.uuid, .round = round};
    if (!fault.empty()) {
      added.injection = Injection{.kind = fault, .seed = case_seed(~plan.seed, added.id)};
    }
    if (is_node_wide(check.needs)) {
      return;
    }
  }
}

/// Checks that need several GPUs are left out of the count, since many nodes cannot run them.
int default_injections(const RunPlan& plan) {
  int kinds = 0;
  for (const CheckInfo& check : plan.checks) {
    kinds += check.needs == Needs::all_gpus ? 0 : static_cast<int>(check.faults.size());
  }
  return std::max(kFewestOfAKind, kFewestInAll / std::max(kinds, 1) + 1);
}

void add_proof(std::vector<PlannedCase>& cases, const RunPlan& plan, const CheckInfo& check, int injections) {
  int round = 0;
  add_cases(cases, plan, check, round++);
  for (const std::string& fault : check.faults) {
    for (int count = 0; count < injections; ++count) {
      add_cases(cases, plan, check, round++, fault);
    }
  }
  add_cases(cases, plan, check, round);
}

void add_burn_in(std::vector<PlannedCase>& cases, const RunPlan& plan, std::span<const CheckInfo> checks) {
  const auto add_others = [&](int round) {
    for (const CheckInfo& check : checks) {
      if (check.name != kBurnCheck) {
        add_cases(cases, plan, check, round);
      }
    }
  };
  add_others(0);
  if (const auto burn = std::ranges::find(checks, kBurnCheck, &CheckInfo::name); burn != checks.end()) {
    add_cases(cases, plan, *burn, 0);
    add_others(1);
  }
}

}  // namespace

const CheckInfo& check_of(const RunPlan& plan, const CaseId& id) {
  const auto found = std::ranges::find(plan.checks, id.check, &CheckInfo::name);
  if (found == plan.checks.end()) {
    throw InputError("the plan has a case of the unknown check '{}'", id.check);
  }
  return *found;
}

std::vector<PlannedCase> plan_cases(const RunPlan& plan, std::span<const CheckInfo> checks,
                                    std::optional<int> injections) {
  std::vector<PlannedCase> cases;
  if (plan.plan == Plan::burn_in) {
    add_burn_in(cases, plan, checks);
    return cases;
  }
  for (const CheckInfo& check : checks) {
    if (plan.plan == Plan::prove) {
      add_proof(cases, plan, check, injections.value_or(default_injections(plan)));
    } else {
      add_cases(cases, plan, check, 0);
    }
  }
  return cases;
}

TestName test_name(const RunPlan& plan, const CaseId& id) {
  const Gpu* gpu = plan.find_gpu(id.gpu);
  return {.suite = check_and_round(id), .test = gpu == nullptr ? "node" : fmt::format("gpu{}", gpu->index)};
}

std::vector<Gpu> gpus_loaded(const RunPlan& plan, const CaseId& id) {
  std::vector<Gpu> gpus;
  if (!is_passive(check_of(plan, id).needs)) {
    std::ranges::copy_if(plan.gpus, std::back_inserter(gpus),
                         [&](const Gpu& gpu) { return id.gpu.empty() || id.gpu == gpu.uuid; });
  }
  return gpus;
}

}  // namespace assay
