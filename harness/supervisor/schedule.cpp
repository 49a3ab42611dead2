#include "harness/supervisor/schedule.hpp"

#include <numeric>

#include "harness/plan/cases.hpp"

namespace assay {
namespace {

struct Step {
  CaseId id;
  Needs needs;
  bool in_node_worker;
};

bool share_stage(const Step& earlier, const Step& later) {
  if (is_passive(earlier.needs) && is_passive(later.needs)) {
    return true;
  }
  const bool same_group = earlier.id.check == later.id.check && earlier.id.round == later.id.round;
  return earlier.needs == later.needs && (later.needs == Needs::gpu || (later.needs == Needs::together && same_group));
}

bool share_shift(const Step& earlier, const Step& later) {
  if (is_passive(earlier.needs)) {
    return is_passive(later.needs) || !later.in_node_worker;
  }
  return !is_passive(later.needs) && earlier.in_node_worker == later.in_node_worker;
}

}  // namespace

std::string lane_of(const RunPlan& plan, const CaseId& id) {
  // A lone GPU's worker already has every GPU, and a context that took time to make.
  return plan.gpus.size() == 1 && check_of(plan, id).needs == Needs::all_gpus ? plan.gpus.front().uuid : id.gpu;
}

std::vector<Shift> schedule(const RunPlan& plan, std::span<const std::size_t> cases) {
  std::vector<Shift> shifts;
  std::optional<Step> previous;
  for (const std::size_t index : cases) {
    const CaseId& id = plan.cases.at(index).id;
    const Step step{.id = id, .needs = check_of(plan, id).needs, .in_node_worker = lane_of(plan, id).empty()};
    if (!previous || !share_shift(*previous, step)) {
      shifts.emplace_back();
    }
    if (shifts.back().empty() || !share_stage(*previous, step)) {
      shifts.back().push_back({.needs = step.needs});
    }
    shifts.back().back().cases.push_back(index);
    previous = step;
  }
  return shifts;
}

std::vector<std::size_t> all_cases(const RunPlan& plan) {
  std::vector<std::size_t> cases(plan.cases.size());
  std::iota(cases.begin(), cases.end(), 0);
  return cases;
}

}  // namespace assay
