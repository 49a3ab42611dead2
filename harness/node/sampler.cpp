#include "harness/node/sampler.hpp"

#include "harness/health/changes.hpp"
#include "harness/node/read_gpus.hpp"

namespace assay {
namespace {

using std::chrono::milliseconds;

// The first sample comes early, so that a short case has one under its load. The rest are rare, since each takes
// locks in the driver that a timed launch may want.
constexpr milliseconds kFirstWait{40};
constexpr milliseconds kPeriod{100};
constexpr std::uint64_t kSamplesPerUsage = 5;

void add(const GpuReading& reading, std::uint64_t round, Sampled& sampled) {
  if (reading.sample) {
    add_sample(*reading.sample, sampled.slowdowns);
    // The highest sample would be a spike, or a stale reading of the case before.
    const double power = reading.sample->power_w.value_or(0);
    sampled.mean_power_w += (power - sampled.mean_power_w) / static_cast<double>(round);
    if (power >= sampled.mean_power_w) {
      sampled.loaded = reading.sample;
    }
  }
  if (reading.usage && (!sampled.crowded || reading.usage->processes.size() > sampled.crowded->processes.size())) {
    sampled.crowded = reading.usage;
  }
}

std::vector<Sampled> sample_until(const std::future<void>& stop, const std::vector<Gpu>& gpus) {
  std::vector<Sampled> sampled(gpus.size());
  for (std::uint64_t round = 1; stop.wait_for(round == 1 ? kFirstWait : kPeriod) == std::future_status::timeout;
       ++round) {
    std::vector<Part> parts{part::sample};
    if (round % kSamplesPerUsage == 0) {
      parts.push_back(part::usage);
    }
    const auto readings = read_gpus(gpus, parts);
    for (std::size_t index = 0; index < gpus.size(); ++index) {
      add(readings[index], round, sampled[index]);
    }
  }
  return sampled;
}

}  // namespace

Sampler::Sampler(std::vector<Gpu> gpus)
    : result_(std::async(std::launch::async, sample_until, stop_.get_future(), std::move(gpus))) {}

Sampler::~Sampler() {
  if (result_.valid()) {
    stop_.set_value();
  }
}

std::vector<Sampled> Sampler::stop() {
  stop_.set_value();
  return result_.get();
}

}  // namespace assay
