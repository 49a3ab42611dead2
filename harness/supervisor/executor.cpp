#include "harness/supervisor/executor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/ipc/lock.hpp"
#include "harness/plan/cases.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// Another run holds the host for one case at a time.
constexpr double kLongestHostWait = 600;
/// A GPU that stalls this often would make each of its remaining cases wait out the stall limit.
constexpr int kMostStalls = 2;

Finding host_locked() {
  return {.action = Action::fix_environment,
          .code = "busy",
          .message = "Busy: another gpu-assay run has held the host for " + format_seconds(kLongestHostWait)};
}

}  // namespace

bool Executor::execute(std::span<const std::size_t> cases) {
  for (const Shift& shift : schedule(plan_, cases)) {
    for (const Stage& stage : shift) {
      for (const std::size_t index : stage.cases) {
        lanes_[lane_of(plan_, plan_.cases[index].id)].waiting.push_back(index);
      }
    }
    for (const Stage& stage : shift) {
      if (!waiter_.stop()) {
        run_stage(stage);
      }
    }
    stop_lanes();
  }
  return results_ == cases.size();
}

void Executor::run_stage(const Stage& stage) {
  if (!is_passive(stage.needs)) {
    monitor_.await_first_reading();
  }
  const Stopwatch waited;
  const Descriptor host = !takes_host(stage.needs) ? Descriptor() : lock_host([&] {
    waiter_.wait({}, kLockRetrySeconds);
    return !waiter_.stop() && waited.seconds() < kLongestHostWait;
  });
  const auto obstacle = takes_host(stage.needs) && !host ? std::optional(host_locked()) : std::nullopt;

  while (!waiter_.stop()) {
    std::vector<int> descriptors;
    for (auto& [gpu, lane] : lanes_) {
      start_due_case(lane, stage, obstacle);
      if (lane.running) {
        descriptors.push_back(lane.worker->descriptor());
      }
    }
    if (descriptors.empty()) {
      return;
    }
    std::ranges::copy(monitor_.descriptors(), std::back_inserter(descriptors));
    waiter_.wait(descriptors, waiter_.look_seconds());
    for (auto& [gpu, lane] : lanes_) {
      serve(lane);
    }
    release_barrier(stage);
    monitor_.serve();
    log_.add(monitor_.take_troubles());
  }
}

std::optional<Finding> Executor::given_up(const CaseId& id) const {
  const bool hung = check_of(plan_, id).needs == Needs::all_gpus ? !hung_gpus_.empty() : hung_gpus_.contains(id.gpu);
  if (!hung) {
    return std::nullopt;
  }
  return Finding{.code = "not-run", .message = "Not run: a GPU that it needs hung in an earlier case"};
}

void Executor::start_due_case(Lane& lane, const Stage& stage, const std::optional<Finding>& obstacle) {
  while (!lane.running && !lane.waiting.empty() && lane.waiting.front() <= stage.cases.back()) {
    const PlannedCase& planned = plan_.cases[lane.waiting.front()];
    if (const auto reason = obstacle ? obstacle : given_up(planned.id)) {
      retire(lane, planned.id.gpu);  // it would run the case that is skipped here
      lane.waiting.pop_front();
      settle(planned, record_of_obstacle(planned.id, *reason));
      continue;
    }
    log_.started(planned.id);
    lane.start_next(run_, plan_);
    progress_.started(planned);
  }
}

void Executor::serve(Lane& lane) {
  if (!lane.running) {
    return;
  }
  const PlannedCase& planned = plan_.cases[lane.running->index];
  while (const auto message = lane.worker->receive()) {
    lane.running->under_way = true;
    if (message->topic == Topic::run) {
      count(planned, {.verdict = message->verdict, .cause = message->text}, lane.running->stopwatch.seconds());
      lane.running.reset();
      if (message->last) {
        retire(lane, planned.id.gpu);
      }
      return;
    }
    if (message->topic == Topic::barrier) {
      lane.running->arrival = message->text;
    } else if (!message->text.empty()) {
      progress_.status(planned, message->text);
    }
  }
  const double limit = waiter_.stall_seconds() + (lane.running->under_way ? 0 : plan_.wait_idle_seconds);
  if (lane.worker->gone()) {
    lane.worker->end(waiter_);
    abandon(lane, "crash", "The worker " + lane.worker->epitaph());
  } else if (!lane.running->arrival && lane.worker->silence() > limit) {
    ++lane.stalls;
    abandon(lane, "stall", "Stalled: no progress since " + format_time(wall_time() - lane.worker->silence()));
  }
}

void Executor::release_barrier(const Stage& stage) {
  const bool meets = stage.needs == Needs::together;
  std::map<std::string, std::string> arrivals;
  for (const auto& [gpu, lane] : lanes_) {
    if (lane.running && lane.running->arrival) {
      arrivals[gpu] = *lane.running->arrival;
    } else if (lane.running && meets) {
      return;
    }
  }
  for (const auto& [gpu, own] : arrivals) {
    Message release{.topic = Topic::barrier};
    for (const auto& [other, payload] : arrivals) {
      if (meets && other != gpu) {
        release.texts.push_back(payload);
      }
    }
    lanes_[gpu].running->arrival.reset();
    lanes_[gpu].worker->send(release);
  }
}

/// Gives a result to a case whose worker will not: FAIL if the GPU or its driver is to blame, otherwise ERROR.
void Executor::abandon(Lane& lane, std::string code, const std::string& what_happened) {
  const Lane::Running running = *std::exchange(lane.running, std::nullopt);
  const PlannedCase& planned = plan_.cases[running.index];
  const double seconds = running.stopwatch.seconds();
  const bool stalled = code == "stall";
  CaseRecord record = record_of_obstacle(
      planned.id, {.code = std::move(code),
                   .message = fmt::format("{}, {} into {}", what_happened, format_seconds(seconds), planned.id.check)});
  record.started = running.started;
  record.seconds = seconds;
  retire(lane, planned.id.gpu);
  const auto fault = monitor_.examine(planned.id.gpu, running.started);
  if (fault) {
    record.findings.insert(record.findings.begin(), *fault);
  }
  if (stalled && (fault || lane.stalls >= kMostStalls)) {
    hung_gpus_.insert(planned.id.gpu);
  }
  settle(planned, std::move(record));
}

void Executor::stop_lanes() {
  for (auto& [gpu, lane] : lanes_) {
    if (lane.worker) {
      lane.worker->kill();  // all at once, as each takes a while to give back its memory
    }
  }
  for (auto& [gpu, lane] : lanes_) {
    // A burn-in's cases stay open, so that it can be resumed in the next time slot.
    if (lane.running && waiter_.stop()->by_deadline && plan_.plan != Plan::burn_in) {
      abandon(lane, "deadline", "The run's deadline passed");
    }
    lane.running.reset();
    lane.waiting.clear();
    retire(lane, gpu);
  }
}

void Executor::retire(Lane& lane, const std::string& gpu) {
  if (lane.worker && lane.worker->end(waiter_) == Waited::timed_out) {
    hung_gpus_.insert(gpu);
    log_.add({{.verdict = Verdict::fail,
               .action = Action::reboot,
               .code = "driver-hang",
               .message =
                   "A worker is stuck in the driver: it outlived SIGKILL by " + format_seconds(waiter_.stall_seconds()),
               .gpu = gpu}});
  }
  lane.worker.reset();
}

void Executor::settle(const PlannedCase& planned, CaseRecord record) {
  log_.add(record);
  const double seconds = record.seconds;
  count(planned, outcome_of(CaseJudge(plan_)(std::move(record))), seconds);
}

void Executor::count(const PlannedCase& planned, const Outcome& outcome, double seconds) {
  ++results_;
  progress_.finished(planned, outcome, seconds);
}

}  // namespace assay
