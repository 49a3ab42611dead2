#include "harness/node/watch.hpp"

#include "harness/health/changes.hpp"
#include "harness/health/readings.hpp"
#include "harness/node/event_source.hpp"
#include "harness/node/nvml.hpp"
#include "harness/node/occupancy.hpp"
#include "harness/node/read_gpus.hpp"
#include "harness/node/sampler.hpp"
#include "harness/support/clock.hpp"

namespace assay {
namespace {

/// A case that follows another this closely starts from that one's closing counters.
constexpr double kFreshSeconds = 0.05;

const std::vector<Part> kWatched{part::recovery_action, part::ecc_counts,    part::nvlinks,
                                 part::link_errors,     part::slowdown_time, part::usage};

std::vector<Gpu> gpus_of(const RunPlan& plan, const CaseId& id) {
  std::vector<Gpu> gpus = plan.gpus;
  std::erase_if(gpus, [&](const Gpu& gpu) { return !id.gpu.empty() && gpu.uuid != id.gpu; });
  return gpus;
}

bool uses_host(const RunPlan& plan, const CaseId& id) {
  const auto check = std::ranges::find(plan.checks, id.check, &CheckInfo::name);
  return check != plan.checks.end() && check->needs != Needs::gpu;
}

bool other_gpus_busy(const RunPlan& plan) {
  std::vector<Gpu> others = counted_gpus();
  std::erase_if(others, [&](const Gpu& gpu) { return std::ranges::count(plan.gpus, gpu.index, &Gpu::index) > 0; });
  return std::ranges::any_of(read_gpus(others, {part::usage}),
                             [](const GpuReading& other) { return other.usage && in_use(*other.usage); });
}

/// What there is to tell of a GPU after a case. Nothing, as a rule.
std::optional<GpuReading> difference(const GpuReading& before, const GpuReading& after, const Slowdowns& slowdowns,
                                     double seconds, bool had_events) {
  GpuReading told{.gpu = {.index = after.gpu.index, .uuid = after.gpu.uuid, .pci = after.gpu.pci},
                  .changes = changes_between(before.counters, after.counters),
                  .changes_seconds = seconds};
  const auto memory_error = [](const CounterChange& change) { return change.counter.starts_with("ecc_"); };
  if (had_events || std::ranges::any_of(told.changes, memory_error)) {
    told.counters = read_gpu(after.gpu, {part::memory_history, part::sram_status}).counters;
  }
  told.counters.insert(after.counters.begin(), after.counters.end());
  keep_flags(told.counters);
  if (is_troubling(slowdowns.reasons)) {
    told.slowdowns = slowdowns;
  }
  // What could never be read is for the health checks to report, once.
  for (const Unknown& unknown : after.unknown) {
    if (std::ranges::count(before.unknown, unknown.reading, &Unknown::reading) == 0 || is_fault(unknown.why)) {
      told.unknown.push_back(unknown);
    }
  }
  const bool quiet = told.changes.empty() && told.counters.empty() && !told.slowdowns && told.unknown.empty();
  return quiet ? std::nullopt : std::optional(std::move(told));
}

}  // namespace

struct Watch::State {
  explicit State(const RunPlan& run) : plan(run), occupancy(run.wait_idle_seconds) {}

  RunPlan plan;
  Occupancy occupancy;
  std::vector<Gpu> gpus;           ///< Those of the present or the last case.
  std::vector<GpuReading> latest;  ///< Their counters, and when these were read.
  Stopwatch since_latest;
  std::optional<EventSource> events;
  std::optional<Sampler> sampler;

  void read() {
    latest = read_gpus(gpus, kWatched);
    since_latest = {};
  }

  /// A process that holds many GPUs is given cases on any of them.
  void turn_to(const CaseId& id) {
    std::vector<Gpu> wanted = gpus_of(plan, id);
    const bool same = std::ranges::equal(wanted, gpus, {}, &Gpu::uuid, &Gpu::uuid);
    gpus = std::move(wanted);
    if (!same || since_latest.seconds() > kFreshSeconds) {
      read();
    }
    if (!same || !events) {
      events.emplace(latest);
      events->log().skip_backlog();
    }
  }

  std::optional<Finding> obstacle() {
    const Stopwatch waited;
    for (const GpuReading& reading : latest) {
      auto finding = fault_of(reading);
      if (!finding) {
        finding = reading.answered() ? occupancy.await_idle(reading) : access_problem(reading);
      }
      if (finding) {
        return finding;
      }
    }
    if (waited.seconds() > kFreshSeconds) {
      read();  // what happened to the last user is not this case's doing
    }
    return std::nullopt;
  }
};

Watch::Watch(const RunPlan& plan) : state_(std::make_unique<State>(plan)) {}

Watch::~Watch() = default;

std::optional<Finding> Watch::begin(const CaseId& id) {
  state_->sampler.reset();
  if (auto problem = start_nvml()) {
    return problem;
  }
  state_->turn_to(id);
  if (auto obstacle = state_->obstacle()) {
    return obstacle;
  }
  state_->events->poll();  // those between cases are the monitor's to tell
  state_->sampler.emplace(state_->gpus);
  return std::nullopt;
}

void Watch::end(CaseRecord& record) {
  State& state = *state_;
  if (!state.sampler) {
    return;
  }
  const std::vector<Sampled> sampled = state.sampler->stop();
  state.sampler.reset();
  const std::vector<GpuReading> before = state.latest;
  const double seconds = state.since_latest.seconds();
  state.read();

  std::vector<Event>& events = record.health.events;
  events = state.events->poll();
  std::erase_if(events, [&](const Event& event) { return std::ranges::count(state.gpus, event.pci, &Gpu::pci) == 0; });
  for (std::size_t index = 0; index < before.size(); ++index) {
    const GpuReading& after = state.latest[index];
    if (auto told = difference(before[index], after, sampled[index].slowdowns, seconds, !events.empty())) {
      record.health.changed.push_back(std::move(*told));
    }
    for (const auto& usage : {sampled[index].crowded, after.usage}) {
      record.gpu_shared = record.gpu_shared || (usage && Occupancy::has_others(*usage));
    }
  }
  if (sampled.size() == 1) {
    record.conditions = sampled.front().loaded;
  }
  record.host_shared = uses_host(state.plan, record.id) && other_gpus_busy(state.plan);
}

void Watch::look_for_hidden_load(CaseRecord& record) {
  record.gpu_shared =
      record.gpu_shared || std::ranges::any_of(gpus_of(state_->plan, record.id), Occupancy::stays_loaded);
}

Sample Watch::sample(const Gpu& gpu) { return read_gpu(gpu, {part::sample}).sample.value_or(Sample{}); }

PcieLink Watch::link(const Gpu& gpu) { return read_gpu(gpu, {part::pcie_link}).link.value_or(PcieLink{}); }

}  // namespace assay
