#include "harness/node/occupancy.hpp"

#include "harness/health/readings.hpp"
#include "harness/node/read_gpus.hpp"
#include "harness/support/clock.hpp"

namespace assay {
namespace {

constexpr double kLingerSeconds = 3;
constexpr double kPollSeconds = 0.02;

/// Reads the GPU's usage until it is no longer `taken` or the time is up, and returns the last reading.
template <typename Taken>
Usage poll_while(const Gpu& gpu, Usage usage, double seconds, const Taken& taken) {
  for (const Stopwatch waited; taken(usage) && waited.seconds() < seconds;) {
    sleep_seconds(kPollSeconds);
    usage = read_gpu(gpu, {part::usage}).usage.value_or(Usage{});
  }
  return usage;
}

}  // namespace

bool Occupancy::has_others(const Usage& usage) { return usage.processes.size() > (usage.lists_us ? 0U : 1U); }

std::optional<Finding> Occupancy::await_idle(const GpuReading& now) {
  const std::string& uuid = now.gpu.uuid;
  // After a case of ours the utilisation says nothing; `stays_loaded` is asked if a rate then falls short.
  const auto taken = [&, used = used_.contains(uuid)](const Usage& usage) {
    return used ? has_others(usage) : in_use(usage);
  };
  const double wait = busy_.contains(uuid) ? 0 : std::max(kLingerSeconds, wait_idle_seconds_);
  const Usage usage = poll_while(now.gpu, now.usage.value_or(Usage{}), wait, taken);
  if (taken(usage)) {
    busy_.insert(uuid);
    return Finding{Verdict::error, Action::fix_environment, "busy", "The GPU is busy: " + describe(usage), uuid};
  }
  busy_.erase(uuid);
  used_.insert(uuid);
  return std::nullopt;
}

bool Occupancy::stays_loaded(const Gpu& gpu) {
  return is_loaded(poll_while(gpu, read_gpu(gpu, {part::usage}).usage.value_or(Usage{}), kLingerSeconds, is_loaded));
}

}  // namespace assay
