#include "harness/supervisor/supervisor.hpp"

#include <algorithm>

#include "harness/ipc/lock.hpp"
#include "harness/node/system.hpp"
#include "harness/plan/cases.hpp"
#include "harness/plan/make_plan.hpp"
#include "harness/plan/selection.hpp"
#include "harness/supervisor/executor.hpp"
#include "harness/supervisor/run_folder.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"
#include "harness/verdict/judge_run.hpp"
#include "reports/printable.hpp"
#include "reports/run_reports.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

/// An orderly shutdown sends SIGTERM, which closes the sitting. One left open across a boot was not orderly.
std::optional<Finding> unexplained_reboot(const RunPlan& plan, const History& history) {
  const auto loaded =
      std::ranges::find_if(history.interrupted, [&](const CaseId& id) { return !gpus_loaded(plan, id).empty(); });
  const auto& last = history.last_sitting;
  if (!last || last->moment != Moment::began || last->boot_id == boot_id() || loaded == history.interrupted.end()) {
    return std::nullopt;
  }
  return Finding{.verdict = Verdict::fail,
                 .action = Action::inspect,
                 .code = "reboot",
                 .message = fmt::format("The node went down under load, during {} at about {}", loaded->check,
                                        format_time(history.last_sign_of_life))};
}

void require_resumable(const Path& run, const RunPlan& plan) {
  if (plan.host != host_name()) {
    throw InputError("--resume: {} is a run of the host {}, and this is {}", run.native(), plan.host, host_name());
  }
  if (plan.suite_version != suite_version()) {
    throw InputError("--resume: {} was begun by gpu-assay {}, and only that release can go on with it", run.native(),
                     plan.suite_version);
  }
}

}  // namespace

void Supervisor::open(const Path& folder) {
  folder_ = folder;
  if (!locks_.emplace_back(lock_run(folder_))) {
    throw InputError("{} is still running", folder_.native());
  }
}

std::vector<Finding> Supervisor::preflight(const Discovery& discovery) {
  if (discovery.problem) {
    if (plan_.gpus.empty() && !plan_.settings.empty()) {
      monitor_.preflight(plan_);  // refuses bad parameters
    }
    return {*discovery.problem};
  }
  if (is_strict(plan_.plan) && !discovery.partial.empty() && options_.gpus.empty() && options_.checks.empty() &&
      !resumed_) {
    return {{.action = Action::fix_environment,
             .code = "part-of-node",
             .message = fmt::format("The plan {} is for a whole node, but {}; name GPUs with --gpu to test a part",
                                    name_of(plan_.plan), discovery.partial.front())}};
  }
  MonitorLink::Preflight found = monitor_.preflight(plan_);
  unavailable_checks_ = std::move(found.unavailable);
  return std::move(found.obstacles);
}

std::vector<Finding> Supervisor::create() {
  std::vector<CheckInfo> checks = monitor_.describe();
  Discovery discovery = monitor_.discover();
  if (discovery.broken && names_absent_gpu(discovery.gpus, options_.gpus)) {  // a lost GPU is no slip of the user's
    discovery.problem = discovery.broken;
    discovery.gpus.clear();
  }
  plan_ = make_plan(options_, std::move(checks), discovery);
  std::vector<Finding> obstacles = preflight(discovery);
  if (const auto lack = lack_of_space(options_.out.empty() ? options_.runs : options_.out, plan_)) {
    obstacles.push_back(*lack);
  }
  if (!obstacles.empty()) {
    plan_.cases.clear();
  }
  pending_ = all_cases(plan_);
  lock_gpus();

  open(create_run_folder(options_, plan_));
  log_.emplace(folder_).sitting(Moment::began);
  log_->add(obstacles);
  if (obstacles.empty()) {
    monitor_.start(folder_);
  }
  return obstacles;
}

void Supervisor::create_refused(const Finding& obstacle) {
  plan_ = empty_plan(options_);
  pending_.clear();
  open(create_run_folder(options_, plan_));
  log_.emplace(folder_).sitting(Moment::began);
  log_->add({obstacle});
}

std::vector<Finding> Supervisor::resume(const Path& run) {
  plan_ = read_plan(run);
  require_resumable(run, plan_);
  open(std::filesystem::canonical(run));
  const History history(folder_);
  const bool closed = history.last_sitting && history.last_sitting->moment == Moment::finished;
  pending_ = all_cases(plan_);
  std::erase_if(pending_, [&](std::size_t index) {
    const CaseId& id = plan_.cases[index].id;
    return history.finished.contains(id) && (closed || !history.hindered_burns.contains(id));
  });
  if (pending_.empty() && closed) {
    return {};
  }
  resumed_ = true;
  log_.emplace(folder_);
  if (const auto reboot = unexplained_reboot(plan_, history)) {
    log_->add({*reboot});
  }
  log_->sitting(Moment::began);

  std::vector<Finding> obstacles = preflight(monitor_.discover());
  lock_gpus();
  for (const std::string& gpu : locked_gpus_) {
    obstacles.push_back(gpu_locked(gpu));
  }
  if (obstacles.empty()) {
    monitor_.start(folder_);
    return {};
  }
  log_->sitting(Moment::stopped);
  log_.reset();
  return obstacles;
}

/// In order of UUID, so that two runs that wait for each other's GPUs cannot both hold one.
void Supervisor::lock_gpus() {
  std::map<std::string, Gpu> loaded;
  for (const std::size_t index : pending_) {
    for (const Gpu& gpu : gpus_loaded(plan_, plan_.cases[index].id)) {
      loaded.emplace(gpu.uuid, gpu);
    }
  }
  const Stopwatch waited;
  const Patience patience = [&] {
    waiter_.wait({}, kLockRetrySeconds);
    return !waiter_.stop() && waited.seconds() < plan_.wait_idle_seconds;
  };
  for (const auto& [uuid, gpu] : loaded) {
    if (!locks_.emplace_back(lock_gpu(gpu, patience))) {
      locked_gpus_.push_back(uuid);
    }
  }
}

/// Gives their result to the cases that cannot run, and tells the user now rather than after hours of load.
void Supervisor::set_aside() {
  for (const auto& [check, finding] : unavailable_checks_) {
    say(printable(fmt::format("{} cannot run: {}", check, finding.message)) + "\n");
  }
  std::erase_if(pending_, [&](std::size_t index) {
    const CaseId& id = plan_.cases[index].id;
    const auto unavailable = unavailable_checks_.find(id.check);
    const auto obstacle =
        unavailable != unavailable_checks_.end() ? unavailable->second : lock_in_the_way(plan_, id, locked_gpus_);
    if (obstacle) {
      log_->add(record_of_obstacle(id, *obstacle));
    }
    return obstacle.has_value();
  });
}

void Supervisor::execute() {
  if (!log_) {
    return;
  }
  set_aside();
  Progress progress(plan_, pending_.size(), Progress::Show::all);
  const auto run = [&](std::span<const std::size_t> cases) {
    return Executor(folder_, plan_, *log_, monitor_, waiter_, progress).execute(cases);
  };
  std::span<const std::size_t> rest = pending_;
  // Days of load must not be thrown away because the node was not ready when their burn was resumed.
  if (resumed_ && plan_.plan == Plan::burn_in) {
    const auto after_burn = std::ranges::find(rest, 1, [&](std::size_t index) { return plan_.cases[index].id.round; });
    if (!run({rest.begin(), after_burn}) || !History(folder_).hindered_burns.empty()) {
      return;
    }
    rest = {after_burn, rest.end()};
  }
  complete_ = run(rest);
}

void Supervisor::keep(const std::function<bool()>& abandoned) {
  monitor_.await_first_reading();
  while (!waiter_.released() && !waiter_.stop() && !abandoned()) {
    waiter_.wait(monitor_.descriptors(), waiter_.look_seconds());
    monitor_.serve();
    log_->add(monitor_.take_troubles());
  }
  complete_ = waiter_.released();
}

bool Supervisor::finish() {
  if (!log_) {
    return pending_.empty();
  }
  const bool finished = monitor_.finish() && complete_;
  log_->add(monitor_.take_troubles());
  log_->sitting(finished ? Moment::finished : Moment::stopped);
  if (!finished && waiter_.stop()) {
    say("Stopped by " + waiter_.stop()->cause + "\n");
  }
  if (!finished && plan_.plan == Plan::burn_in && !plan_.cases.empty()) {
    say(printable("To go on: " + shell_words({"gpu-assay", "run", "--resume", folder_})) + "\n");
  }
  return finished;
}

std::optional<Finding> lock_in_the_way(const RunPlan& plan, const CaseId& id,
                                       std::span<const std::string> locked_gpus) {
  for (const Gpu& gpu : gpus_loaded(plan, id)) {
    if (std::ranges::count(locked_gpus, gpu.uuid) > 0) {
      return gpu_locked(gpu.uuid);
    }
  }
  return std::nullopt;
}

Report conclude(const Path& run) {
  Report report = judge_run(run);
  try {
    write_reports(report, run);
  } catch (const std::runtime_error& error) {
    report.findings.push_back({.action = Action::fix_environment, .code = "output", .message = error.what()});
    if (report.verdict != Verdict::fail) {
      report.verdict = Verdict::error;
      report.headline = "ERROR: the reports could not be written; fix the environment";
    }
  }
  return report;
}

}  // namespace assay
