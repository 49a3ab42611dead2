#include <unistd.h>

#include "harness/limits/threshold_files.hpp"
#include "harness/node/monitor.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/errors.hpp"
#include "harness/worker/modes.hpp"
#include "harness/worker/run_case.hpp"

namespace assay {
namespace {

constexpr double kTickSeconds = 1;

struct Monitoring {
  explicit Monitoring(const Path& run) : plan(read_plan(run)), journal(run, "monitor"), monitor(plan, journal) {}

  RunPlan plan;
  JournalWriter journal;
  Monitor monitor;
  Stopwatch since_tick;
};

void answer_preflight(const RunPlan& plan, Message& answer) {
  try {
    answer.by_check = preflight(plan);
  } catch (const InputError& error) {
    answer.text = error.what();
    return;
  }
  if (!plan.gpus.empty()) {
    answer.findings = denied_readings(plan, profile_for(plan.thresholds, plan.gpus.front()));
  }
}

Message answer_to(const Message& request, std::optional<Monitoring>& monitoring) {
  Message answer{.topic = request.topic};
  switch (request.topic) {
    case Topic::describe:
      answer.checks = registered_infos();
      break;
    case Topic::discover:
      answer.discovery = discover_gpus();
      break;
    case Topic::preflight:
      answer_preflight(request.plan.value(), answer);
      break;
    case Topic::monitor:
      monitoring.emplace(request.text);
      break;
    case Topic::examine:
      if (auto fault = monitoring.value().monitor.examine(request.text, request.time)) {
        answer.findings.push_back(std::move(*fault));
      }
      break;
    case Topic::finish:
      monitoring.value().monitor.finish();
      break;
    default:
      throw std::logic_error(fmt::format("the monitor cannot answer '{}'", name_of(request.topic)));
  }
  return answer;
}

}  // namespace

void run_as_monitor(Channel& channel) {
  std::optional<Monitoring> monitoring;
  while (!channel.closed()) {
    const auto wait = monitoring ? std::optional(kTickSeconds - monitoring->since_tick.seconds()) : std::nullopt;
    if (const auto request = channel.receive(wait)) {
      channel.send(answer_to(*request, monitoring));
      if (request->topic == Topic::finish) {
        break;
      }
    } else if (monitoring) {
      monitoring->since_tick = {};
      monitoring->monitor.tick();
      if (channel.has_room()) {
        channel.send({.topic = Topic::progress});
      }
    }
  }
  _exit(0);
}

}  // namespace assay
