#include <gtest/gtest.h>
#include <unistd.h>

#include "harness/ipc/lock.hpp"
#include "harness/plan/cases.hpp"
#include "harness/plan/make_plan.hpp"
#include "harness/plan/outcome.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/errors.hpp"
#include "harness/worker/google_test.hpp"
#include "harness/worker/modes.hpp"
#include "harness/worker/run_case.hpp"
#include "reports/console.hpp"

namespace assay {
namespace {

constexpr double kStatusSeconds = 10;

bool exit_is_early = false;

void refuse_early_exit() {
  if (exit_is_early) {
    std::fflush(stdout);
    std::fputs("ERROR: the program exited in the middle of a case\n", stderr);
    _exit(exit_code(Verdict::error));
  }
}

/// GoogleTest writes its report last, so after a crash an earlier one would pass for it.
void remove_earlier_report() {
  const std::string output = GTEST_FLAG_GET(output);
  const std::size_t colon = output.find(':');
  const Path file = colon == std::string::npos ? "test_detail." + output : output.substr(colon + 1);
  if (!output.empty() && std::filesystem::is_regular_file(std::filesystem::symlink_status(file))) {
    std::filesystem::remove(file);
  }
}

class Session : public Surroundings {
 public:
  Session() {
    const RunOptions options = read_options();
    const Discovery discovery = discover_gpus();
    plan_ = make_plan(options, registered_infos(), discovery);
    if (discovery.problem) {
      no_gpu_ = discovery.problem;
      plan_ = listing_plan(options, registered_infos(), discovery);
    } else if (!GTEST_FLAG_GET(list_tests)) {
      unavailable_ = preflight(plan_);
    }
    for (const PlannedCase& planned : plan_.cases) {
      register_case(plan_, planned.id, [this, &planned] { run(planned); });
    }
  }

  void progress(std::string_view status) override {
    if (!status.empty() && since_status_.seconds() >= kStatusSeconds) {
      since_status_ = {};
      fmt::print("{}\n", painted(status, Verdict::na, Style::plain));
      std::fflush(stdout);
    }
  }

  /// Prints the verdict as the last line.
  int conclude() const {
    Outcome outcome = worst_.value_or(Outcome{.cause = "no case was run; --gtest_list_tests shows their names"});
    if (outcome.verdict == Verdict::na) {
      outcome = {.cause = "no selected case applies to this node"};
    }
    const std::string line =
        fmt::format("{}{}{}", name_of(outcome.verdict), outcome.cause.empty() ? "" : ": ", outcome.cause);
    fmt::print("{}\n", painted(line, outcome.verdict, stdout_style()));
    return exit_code(outcome.verdict);
  }

 private:
  std::optional<Finding> obstacle_to(const CaseId& id) {
    if (const auto found = unavailable_.find(id.check); found != unavailable_.end()) {
      return found->second;
    }
    const Stopwatch waited;
    for (const Gpu& gpu : gpus_loaded(plan_, id)) {
      if (runner_.context_lost()) {
        return Finding{.code = "not-run", .message = "Not run: an earlier case left CUDA unusable in this process"};
      }
      Descriptor& lock = locks_[gpu.uuid];
      if (!lock) {
        lock =
            lock_gpu(gpu, [&] { return sleep_seconds(kLockRetrySeconds), waited.seconds() < plan_.wait_idle_seconds; });
      }
      if (!lock) {
        return gpu_locked(gpu.uuid);
      }
    }
    return std::nullopt;
  }

  JudgedCase judged_case(const PlannedCase& planned) {
    if (no_gpu_) {
      return {.record = {.id = {.check = planned.id.check}}, .verdict = no_gpu_->verdict, .findings = {*no_gpu_}};
    }
    // With --gtest_repeat only the last round is reported, so a later one must not clear a failure.
    if (const auto earlier = failed_.find(planned.id); earlier != failed_.end()) {
      return earlier->second;
    }
    const auto obstacle = obstacle_to(planned.id);
    return obstacle ? CaseJudge(plan_)(record_of_obstacle(planned.id, *obstacle)) : runner_.run(planned);
  }

  void run(const PlannedCase& planned) {
    const JudgedCase judged = judged_case(planned);
    if (judged.verdict >= Verdict::error) {
      failed_[planned.id] = judged;
    }
    if (!worst_ || judged.verdict > worst_->verdict) {
      worst_ = outcome_of(judged);
      if (judged.verdict > Verdict::pass && !no_gpu_) {
        worst_->cause = test_name(plan_, planned.id).full() + ": " + worst_->cause;
      }
    }
    assert_case(judged, plan_);
  }

  RunPlan plan_;
  std::optional<Finding> no_gpu_;
  std::map<std::string, Finding> unavailable_;
  std::map<std::string, Descriptor> locks_;
  CaseRunner runner_{plan_, *this};
  std::map<CaseId, JudgedCase> failed_;
  std::optional<Outcome> worst_;
  Stopwatch since_status_;
};

}  // namespace

int run_alone() {
  remove_earlier_report();
  Session session;
  GTEST_FLAG_SET(catch_exceptions, false);  // main reports them, as an ERROR
  std::atexit(refuse_early_exit);
  exit_is_early = true;
  std::ignore = RUN_ALL_TESTS();
  exit_is_early = false;
  return GTEST_FLAG_GET(list_tests) ? 0 : session.conclude();
}

}  // namespace assay
