#include <gtest/gtest.h>
#include <unistd.h>

#include "harness/journal/journal.hpp"
#include "harness/plan/cases.hpp"
#include "harness/plan/outcome.hpp"
#include "harness/support/clock.hpp"
#include "harness/worker/google_test.hpp"
#include "harness/worker/modes.hpp"
#include "harness/worker/run_case.hpp"

namespace assay {
namespace {

constexpr double kProgressSeconds = 0.05;

class Worker : public Surroundings {
 public:
  Worker(Channel& channel, const Path& run) : channel_(channel), run_(run), plan_(read_plan(run)) {}

  void work() {
    const Message assignment = await();
    journal_.emplace(run_, test_name(plan_, plan_.cases.at(assignment.cases.at(0)).id).test);
    for (const std::size_t index : assignment.cases) {
      register_case(plan_, plan_.cases.at(index).id, [this, index] { run_when_told(plan_.cases[index]); });
    }
    GTEST_FLAG_SET(catch_exceptions, false);  // a journal that cannot be written must end the worker
    std::ignore = RUN_ALL_TESTS();
    answer();
  }

  void progress(std::string_view status) override {
    const std::scoped_lock lock(mutex_);
    double& due = status.empty() ? progress_due_ : status_due_;
    // A supervisor that is stuck on its terminal must not hold up the load.
    if (const double now = clock_.seconds(); now >= due && channel_.has_room()) {
      due = now + kProgressSeconds;
      channel_.send({.topic = Topic::progress, .text = std::string(status)});
    }
  }

  std::vector<std::string> barrier(std::string_view payload) override {
    {
      const std::scoped_lock lock(mutex_);
      channel_.send({.topic = Topic::barrier, .text = std::string(payload)});
    }
    return await().texts;
  }

  void journal(const Record& record) override { journal_->append(record); }

  void replay(const CaseId& id, const std::function<void(const BurnWindow&)>& visit) override {
    read_journal(run_, [&](Record&& record) {
      progress({});
      if (const auto* window = std::get_if<BurnWindow>(&record); window != nullptr && window->id == id) {
        visit(*window);
      }
    });
  }

 private:
  Message await() {
    auto message = channel_.receive();
    if (!message) {
      _exit(exit_code(Verdict::error));
    }
    return std::move(*message);
  }

  /// Comes after GoogleTest has printed the case's end, since the supervisor may end the worker on reading it.
  void answer() {
    if (outcome_) {
      std::fflush(stdout);
      channel_.send(
          {.topic = Topic::run, .text = outcome_->cause, .verdict = outcome_->verdict, .last = runner_.context_lost()});
    }
  }

  void run_when_told(const PlannedCase& planned) {
    answer();
    await();
    progress_due_ = status_due_ = 0;
    const JudgedCase judged = runner_.run(planned);
    outcome_ = outcome_of(judged);
    print_measurement_tags(judged);
    assert_case(judged, plan_);
  }

  Channel& channel_;
  const Path run_;
  const RunPlan plan_;
  std::optional<JournalWriter> journal_;
  CaseRunner runner_{plan_, *this};
  std::optional<Outcome> outcome_;
  std::mutex mutex_;
  Stopwatch clock_;
  double progress_due_ = 0;
  double status_due_ = 0;
};

}  // namespace

void run_as_worker(Channel& channel, const Path& run) {
  Worker worker(channel, run);
  worker.work();
  _exit(0);
}

}  // namespace assay
