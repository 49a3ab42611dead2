#include <sys/prctl.h>

#include <algorithm>
#include <csignal>

#include "harness/ctest/session.hpp"
#include "harness/ctest/steps.hpp"
#include "harness/ipc/lock.hpp"
#include "harness/plan/cases.hpp"
#include "harness/supervisor/executor.hpp"
#include "harness/supervisor/supervisor.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "reports/printable.hpp"

namespace assay::ctest {
namespace {

std::size_t case_named(const RunPlan& plan, const std::string& name) {
  const auto found =
      std::ranges::find(plan.cases, name, [&](const PlannedCase& each) { return test_name(plan, each.id).full(); });
  if (found == plan.cases.end()) {
    throw InputError("the run has no case {}: the node's GPUs have changed since ctest listed them", name);
  }
  return static_cast<std::size_t>(found - plan.cases.begin());
}

std::optional<JudgedCase> worst_result(const Path& run, const RunPlan& plan, const CaseId& id) {
  CaseJudge judge(plan);
  std::optional<JudgedCase> worst;
  read_journal(run, [&](Record&& record) {
    if (auto* result = std::get_if<CaseRecord>(&record); result != nullptr && result->id == id) {
      JudgedCase judged = judge(std::move(*result));
      if (!worst || judged.verdict >= worst->verdict) {
        worst = std::move(judged);
      }
    }
  });
  return worst;
}

/// A check whose cases meet at barriers runs on every GPU in the first of its tests.
std::vector<std::size_t> cases_to_run_with(const RunPlan& plan, std::size_t index) {
  const CaseId& id = plan.cases[index].id;
  std::vector<std::size_t> cases = all_cases(plan);
  std::erase_if(cases, [&](std::size_t other) {
    const CaseId& other_id = plan.cases[other].id;
    return other != index &&
           (other_id.check != id.check || other_id.round != id.round || check_of(plan, id).needs != Needs::together);
  });
  return cases;
}

void execute(const Session& session, const Path& run, const RunPlan& plan, std::size_t index, RunLog& log) {
  const RunOptions options = options_from_environment();
  std::optional<double> deadline = options.deadline_seconds;
  if (deadline) {
    *deadline -= wall_time() - plan.started;
  }
  Waiter waiter(options.stall_seconds, deadline);
  prctl(PR_SET_PDEATHSIG, SIGTERM);  // ctest leaves its running tests behind when it is stopped
  if (lock_run(run) || !session.ctest_lives()) {
    throw InputError("the run has ended before this test: it was stopped, or its deadline has passed");
  }
  const std::vector<std::string> locked = split(session.read(Session::Note::locked_gpus).value_or(""), '\n');
  if (const auto obstacle = lock_in_the_way(plan, plan.cases[index].id, locked)) {
    log.add(record_of_obstacle(plan.cases[index].id, *obstacle));
    return;
  }
  std::vector<std::size_t> cases = cases_to_run_with(plan, index);
  std::erase_if(cases,
                [&](std::size_t each) { return lock_in_the_way(plan, plan.cases[each].id, locked).has_value(); });
  MonitorLink monitor(waiter);
  monitor.stand_by(run);
  Progress progress(plan, cases.size(), Progress::Show::heartbeat);
  Executor(run, plan, log, monitor, waiter, progress).execute(cases);
  log.add(monitor.take_troubles());
}

}  // namespace

int run_test(const std::string& name) {
  const Session session;
  const Path run = session.run();
  const RunPlan plan = read_plan(run);
  const std::size_t index = case_named(plan, name);
  const CaseId& id = plan.cases[index].id;
  RunLog log(run);
  log.started(id);  // from here on, no result is an ERROR and not a test that was filtered out

  // ctest --repeat may run a case again, but never until it passes.
  auto result = worst_result(run, plan, id);
  if (!result || (result->verdict < Verdict::error && check_of(plan, id).needs != Needs::together)) {
    execute(session, run, plan, index, log);
    result = worst_result(run, plan, id);
  }
  const Path output = worker_log(run, plan, {index});
  const std::string printed = std::filesystem::exists(output) ? read_file(output) : "";
  say(printable_lines(printed));
  if (!result) {
    throw InputError("the run was stopped before {} had a result", name);
  }
  if (printed.find("[==========] 1 test from") == std::string::npos) {  // no worker got to the end of it
    say(case_text(*result, plan, Style::plain));
  }
  return result->verdict == Verdict::na ? kSkipped : exit_code(result->verdict);
}

}  // namespace assay::ctest
