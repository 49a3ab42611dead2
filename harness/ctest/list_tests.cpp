#include <algorithm>

#include "harness/ctest/session.hpp"
#include "harness/ctest/steps.hpp"
#include "harness/plan/cases.hpp"
#include "harness/plan/make_plan.hpp"
#include "harness/supervisor/monitor_link.hpp"
#include "harness/supervisor/schedule.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay::ctest {
namespace {

/// With bad variables the default plan is listed, and the set-up fixture then fails with the reason.
RunPlan plan_to_list() {
  RunOptions options;
  try {
    options = options_from_environment();
  } catch (const InputError&) {
    options = {};
  }
  Waiter waiter(options.stall_seconds, {});
  MonitorLink monitor(waiter);
  const std::vector<CheckInfo> checks = monitor.describe();
  const Discovery discovery = monitor.discover();
  try {
    return listing_plan(options, checks, discovery);
  } catch (const InputError&) {
    return listing_plan({}, checks, discovery);
  }
}

/// The supervisor has the deadlines, as a timeout of CTest's cannot be caught. Ours is longer than any burn, and not 0,
/// which before CTest 3.27 yields to --timeout.
std::string test_code(const std::string& name, const std::string& arguments, const std::string& properties) {
  return fmt::format(
      "add_test({0} \"${{assay_program}}\" ctest-step {1})\nset_tests_properties({0} PROPERTIES TIMEOUT 10000000 "
      "{2})\n",
      name, arguments, properties);
}

std::string case_code(const RunPlan& plan, const CaseId& id, const std::vector<std::string>& earlier) {
  const Needs needs = check_of(plan, id).needs;
  const TestName name = test_name(plan, id);
  std::string properties = fmt::format("FIXTURES_REQUIRED assay LABELS {} SKIP_RETURN_CODE {} RESOURCE_LOCK {}",
                                       split(id.check, '.').front(), kSkipped, name.test);
  if (takes_host(needs) || needs == Needs::together) {
    properties += " RUN_SERIAL TRUE";
  }
  if (!earlier.empty()) {
    properties += fmt::format(" DEPENDS \"{}\"", join(earlier, ";"));
  }
  return test_code(name.full(), "test " + name.full(), properties);
}

}  // namespace

std::string list_tests() {
  Session().clear();  // an earlier ctest that was killed may have had the same process id
  const RunPlan plan = plan_to_list();
  std::string code = test_code("assay.setup", "setup", "FIXTURES_SETUP assay LABELS assay");
  // Under -j CTest would reorder the tests by their cost, and some checks disturb the next: the burn leaves heat.
  std::vector<std::string> previous_stage;
  for (const Shift& shift : schedule(plan, all_cases(plan))) {
    for (const Stage& stage : shift) {
      std::map<std::string, std::string> last_in_lane;
      for (const std::size_t index : stage.cases) {
        const CaseId& id = plan.cases[index].id;
        std::string& last = last_in_lane[lane_of(plan, id)];
        code += case_code(plan, id, last.empty() ? previous_stage : std::vector{last});
        last = test_name(plan, id).full();
      }
      previous_stage.clear();
      for (const auto& [lane, last] : last_in_lane) {
        previous_stage.push_back(last);
      }
    }
  }
  return code + test_code("assay.verdict", "verdict", "FIXTURES_CLEANUP assay LABELS assay");
}

}  // namespace assay::ctest
