#include "harness/node/monitor.hpp"

#include "harness/health/changes.hpp"
#include "harness/health/events.hpp"
#include "harness/health/readings.hpp"
#include "harness/kernel_log/tally.hpp"
#include "harness/node/event_source.hpp"
#include "harness/node/read_node.hpp"
#include "harness/support/clock.hpp"

namespace assay {
namespace {

/// A storm of events is journalled as one record of each kind for this long, so that the journal stays small.
constexpr double kStormSeconds = 60;
constexpr std::size_t kEventsBeforeStorm = 100;
/// Two wall times, each cut to the millisecond, can differ by this much for one moment.
constexpr double kTimeResolution = 0.002;

const std::vector<Part> kFaultSigns{part::recovery_action, part::ecc_counts};
const std::vector<Part> kWholeState{part::recovery_action, part::ecc_counts,  part::memory_history, part::sram_status,
                                    part::nvlinks,         part::link_errors, part::slowdown_time};

double last_event_time(const Path& run) {
  double last = 0;
  read_journal(run, [&](Record&& record) {
    if (const auto* const event = std::get_if<Event>(&record)) {
      last = std::max(last, event->time.value_or(0));
    }
  });
  return last;
}

NodeReading whole_reading(const RunPlan& plan) {
  NodeReading node = read_node(plan.gpus, kWholeState);
  add_bus(node);
  add_other_gpus(node);
  return node;
}

}  // namespace

struct Monitor::State {
  State(const RunPlan& run, JournalWriter& writer)
      : plan(run), journal(writer), start(whole_reading(run)), source(start.gpus) {}

  RunPlan plan;
  JournalWriter& journal;
  NodeReading start;
  EventSource source;
  EventTally held;
  std::size_t journalled = 0;
  Stopwatch since_flush;
  std::map<std::pair<std::string, std::string>, Event> latest;  ///< By address and code, for `examine`.

  void take(std::vector<Event> events) {
    for (Event& event : events) {
      if (!event.earlier) {
        latest[{event.pci, event_code(event)}] = event;
        held.add(std::move(event));
      }
    }
    if (journalled < kEventsBeforeStorm || since_flush.seconds() > kStormSeconds) {
      flush();
    }
  }

  void flush() {
    for (const Event& event : held.take()) {
      journal.append(event);
      ++journalled;
    }
    since_flush = {};
  }
};

Monitor::Monitor(const RunPlan& plan, JournalWriter& journal) : state_(std::make_unique<State>(plan, journal)) {
  journal.append(state_->start);
  std::vector<Event> missed = state_->source.log().backlog(plan.started);
  // A run can have several monitors in turn, as under CTest. Each journals only what those before it did not.
  if (!std::ranges::all_of(missed, &Event::earlier)) {
    missed = KernelLog().backlog(std::max(plan.started, last_event_time(journal.run_folder()) + kTimeResolution));
  }
  state_->take(std::move(missed));
}

Monitor::~Monitor() = default;

void Monitor::tick() {
  state_->take(state_->source.poll());  // first, as the log can be read even when the driver hangs
  Telemetry telemetry{.time = wall_time()};
  for (const GpuReading& reading : read_gpus(state_->plan.gpus, {part::sample})) {
    telemetry.gpus.push_back(reading.sample.value_or(Sample{}));
  }
  state_->journal.append(telemetry);
}

std::optional<Finding> Monitor::examine(const std::string& gpu, double since) {
  std::vector<Gpu> gpus = state_->plan.gpus;
  std::erase_if(gpus, [&](const Gpu& other) { return !gpu.empty() && other.uuid != gpu; });
  NodeReading now = read_node(gpus, kFaultSigns);
  add_changes(state_->start, now);
  state_->take(state_->source.poll());

  std::vector<Event> recent;
  for (const auto& [key, event] : state_->latest) {
    if (event.time >= since && std::ranges::count(gpus, event.pci, &Gpu::pci) > 0) {
      recent.push_back(event);
    }
  }
  std::vector<Finding> findings = judge_events(recent, gpus, {.own_work = true});
  for (const GpuReading& reading : now.gpus) {
    judge_gpu_state(reading, {state_->plan, {}}, findings);
  }
  std::erase_if(findings, [](const Finding& finding) { return finding.verdict != Verdict::fail; });
  return findings.empty() ? std::nullopt : std::optional(*std::ranges::max_element(findings, {}, &Finding::action));
}

void Monitor::finish() {
  const NodeReading end = whole_reading(state_->plan);
  state_->take(state_->source.poll());
  state_->flush();
  state_->journal.append(end);
}

std::vector<Finding> denied_readings(const RunPlan& plan, const Profile& profile) {
  if (!is_strict(plan.plan)) {
    return {};
  }
  NodeReading node = read_node(plan.gpus, {part::sram_status});
  add_bus(node);
  KernelLog log;
  log.backlog(plan.started);
  if (log.problem()) {
    node.unknown.push_back(*log.problem());
  }
  for (const GpuReading& reading : node.gpus) {
    const auto denied = std::ranges::find(reading.unknown, Why::denied, &Unknown::why);
    if (denied != reading.unknown.end()) {
      node.unknown.push_back(*denied);
      break;
    }
  }
  std::vector<Finding> findings;
  judge_unknown(node.unknown, "", {plan, profile}, findings);
  std::erase_if(findings, [](const Finding& finding) { return finding.verdict != Verdict::error; });
  return findings;
}

}  // namespace assay
