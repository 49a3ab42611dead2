#include "harness/supervisor/monitor_link.hpp"

#include <sys/mman.h>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// The monitor speaks once a second, so that much silence is no stall.
constexpr double kUsualSilence = 1;

}  // namespace

void MonitorLink::send(const Message& request) {
  if (!child_) {
    child_.emplace(std::vector<std::string>{"--assay-monitor"}, std::map<std::string, std::string>{},
                   Descriptor(memfd_create("monitor", MFD_CLOEXEC)));
  }
  child_->send(request);
}

std::optional<Message> MonitorLink::await(Topic topic, std::string_view step) {
  std::optional<Message> answer;
  const Waited waited = waiter_.until(descriptors(), [&] {
    do {
      answer = child_->receive();
    } while (answer && answer->topic != topic);
    return answer || child_->gone();
  });
  if (!answer) {
    lose(waited, step);
  }
  return answer;
}

void MonitorLink::lose(Waited waited, std::string_view step) {
  if (waited == Waited::timed_out) {
    hang_ = Finding{.verdict = Verdict::fail,
                    .action = Action::reboot,
                    .code = "driver-hang",
                    .message = fmt::format("The driver gave no answer for {} while {}",
                                           format_seconds(waiter_.stall_seconds()), step)};
    troubles_.push_back(*hang_);
  } else if (waited == Waited::done) {
    child_->end(waiter_);
    troubles_.push_back({.action = Action::fix_environment,
                         .code = "monitor-lost",
                         .message = fmt::format("The monitor process {} while {}", child_->epitaph(), step)});
  }
  child_.reset();
  reading_awaited_ = false;
}

Finding MonitorLink::take_trouble() {
  if (troubles_.empty()) {
    return {.code = "stopped",
            .message = fmt::format("The run was stopped by {} while it waited for the driver", waiter_.stop()->cause)};
  }
  return take_troubles().back();
}

std::vector<CheckInfo> MonitorLink::describe() {
  send({.topic = Topic::describe});
  auto answer = await(Topic::describe, "listing the checks");
  if (!answer) {
    throw InputError("gpu-assay-checks does not work: {}", take_trouble().message);
  }
  return std::move(answer->checks);
}

Discovery MonitorLink::discover() {
  send({.topic = Topic::discover});
  const auto answer = await(Topic::discover, "listing the GPUs");
  return answer ? answer->discovery.value() : Discovery{.problem = take_trouble()};
}

MonitorLink::Preflight MonitorLink::preflight(const RunPlan& plan) {
  send({.topic = Topic::preflight, .plan = plan});
  const auto answer = await(Topic::preflight, "checking what the plan needs");
  if (!answer) {
    return {.obstacles = {take_trouble()}};
  }
  if (!answer->text.empty()) {
    throw InputError("{}", answer->text);
  }
  return {.obstacles = answer->findings, .unavailable = answer->by_check};
}

void MonitorLink::start(const Path& run) {
  run_ = run;
  send({.topic = Topic::monitor, .text = run});
  reading_awaited_ = true;
}

void MonitorLink::await_first_reading() {
  if (std::exchange(reading_awaited_, false)) {
    await(Topic::monitor, "reading the node's state");
  }
}

void MonitorLink::serve() {
  if (!child_) {
    return;
  }
  while (child_->receive()) {
    reading_awaited_ = false;
  }
  if (child_->gone()) {
    lose(Waited::done, "monitoring the run");
  } else if (child_->silence() > waiter_.stall_seconds() + kUsualSilence) {
    lose(Waited::timed_out, "reading telemetry");
  }
}

std::vector<int> MonitorLink::descriptors() const {
  return child_ ? std::vector{child_->descriptor()} : std::vector<int>{};
}

/// After a hang, a fresh monitor would only hang again.
bool MonitorLink::restart() {
  if (!child_ && !hang_ && !run_.empty()) {
    start(run_);
  }
  await_first_reading();
  return child_.has_value();
}

std::optional<Finding> MonitorLink::examine(const std::string& gpu, double since) {
  if (restart()) {
    send({.topic = Topic::examine, .text = gpu, .time = since});
    if (const auto answer = await(Topic::examine, "examining a GPU"); answer && !answer->findings.empty()) {
      return answer->findings.front();
    }
  }
  return hang_;
}

bool MonitorLink::finish() {
  if (run_.empty()) {
    return true;
  }
  if (restart()) {
    send({.topic = Topic::finish});
    if (await(Topic::finish, "taking the last reading")) {
      child_.reset();
      return true;
    }
  }
  return !waiter_.stop();
}

}  // namespace assay
