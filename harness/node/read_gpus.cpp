#include "harness/node/read_gpus.hpp"

#include <fmt/core.h>

#include <future>
#include <mutex>
#include <thread>

#include "harness/node/device.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double kLookSeconds = 0.1;

/// A reading under way. Its thread shares it, and may never end.
struct Job {
  std::promise<GpuReading> promise;
  std::future<GpuReading> result = promise.get_future();
  std::atomic<const char*> call = "NVML";

  bool done(double within = 0) const { return result.wait_for(Seconds(within)) == std::future_status::ready; }
};

/// The jobs that timed out, by GPU index, so that a hung GPU costs one wait and one thread.
class StuckJobs {
 public:
  std::shared_ptr<Job> find(int index) {
    const std::lock_guard lock(mutex_);
    const auto found = jobs_.find(index);
    return found == jobs_.end() || found->second->done() ? nullptr : found->second;
  }

  void add(int index, std::shared_ptr<Job> job) {
    const std::lock_guard lock(mutex_);
    jobs_[index] = std::move(job);
  }

 private:
  std::mutex mutex_;
  std::map<int, std::shared_ptr<Job>> jobs_;
};

std::optional<nvmlDevice_t> open_gpu(GpuReading& reading) {
  const Gpu& gpu = reading.gpu;
  nvmlDevice_t handle{};
  const auto by_index = ASSAY_NVML(nvmlDeviceGetHandleByIndex_v2);
  const auto by_address = ASSAY_NVML(nvmlDeviceGetHandleByPciBusId_v2);
  const nvmlReturn_t status =
      gpu.pci.empty() ? by_index(static_cast<unsigned>(gpu.index), &handle) : by_address(gpu.pci.c_str(), &handle);
  if (status != NVML_SUCCESS) {
    Unknown unknown = unknown_from(Reading::identity, gpu.pci.empty() ? by_index.name : by_address.name, status);
    if (status == NVML_ERROR_NOT_FOUND) {
      unknown.why = Why::lost;
    }
    reading.unknown.push_back(std::move(unknown));
    return std::nullopt;
  }
  if (!gpu.uuid.empty()) {
    const auto uuid = Device(handle, reading.unknown).text(Reading::identity, ASSAY_NVML(nvmlDeviceGetUUID));
    if (uuid && uuid != gpu.uuid) {
      reading.unknown.push_back({Reading::identity, Why::error, fmt::format("{} now holds {}", gpu.pci, *uuid)});
    }
    if (uuid != gpu.uuid) {
      return std::nullopt;
    }
  }
  return handle;
}

std::shared_ptr<Job> start(const Gpu& gpu, const std::vector<Part>& parts) {
  auto job = std::make_shared<Job>();
  std::thread([job, gpu, parts] {
    announce_calls_to(&job->call);
    try {
      GpuReading reading{.gpu = gpu};
      if (const auto handle = open_gpu(reading)) {
        Device device(*handle, reading.unknown);
        for (const Part read : parts) {
          read(device, reading);
        }
      }
      job->promise.set_value(std::move(reading));
    } catch (...) {
      job->promise.set_exception(std::current_exception());
    }
  }).detach();
  return job;
}

/// Without persistence mode the driver starts one GPU after another, and takes seconds over each. So the time
/// allowed runs anew whenever some GPU has answered.
void await(const std::vector<std::shared_ptr<Job>>& jobs, double patience) {
  const auto count_done = [&] { return std::ranges::count_if(jobs, [](const auto& job) { return job->done(); }); };
  std::ptrdiff_t answered = 0;
  Stopwatch silence;
  for (const auto& job : jobs) {
    while (!job->done(kLookSeconds)) {
      if (const auto now = count_done(); now > answered) {
        answered = now;
        silence = {};
      } else if (silence.seconds() > patience) {
        return;
      }
    }
  }
}

}  // namespace

double driver_patience() { return parse_seconds(environment_variable("ASSAY_DRIVER_TIMEOUT").value_or("20")); }

std::vector<GpuReading> read_gpus(const std::vector<Gpu>& gpus, const std::vector<Part>& parts) {
  static StuckJobs stuck;
  const double patience = driver_patience();
  std::vector<std::shared_ptr<Job>> jobs;
  std::vector<std::shared_ptr<Job>> started;
  for (const Gpu& gpu : gpus) {
    auto job = stuck.find(gpu.index);
    jobs.push_back(job ? job : started.emplace_back(start(gpu, parts)));
  }
  await(started, patience);

  std::vector<GpuReading> readings;
  for (std::size_t index = 0; index < gpus.size(); ++index) {
    const auto& job = jobs[index];
    if (job->done() && std::ranges::count(started, job) > 0) {
      readings.push_back(job->result.get());
      continue;
    }
    stuck.add(gpus[index].index, job);
    const std::string detail = fmt::format("{} did not return within {}", job->call.load(), format_seconds(patience));
    readings.push_back({.gpu = gpus[index], .unknown = {{Reading::identity, Why::no_answer, detail}}});
  }
  return readings;
}

GpuReading read_gpu(const Gpu& gpu, const std::vector<Part>& parts) {
  return std::move(read_gpus({gpu}, parts).front());
}

std::vector<Gpu> counted_gpus() {
  unsigned count = 0;
  if (ASSAY_NVML(nvmlDeviceGetCount_v2)(&count) != NVML_SUCCESS) {
    return {};
  }
  std::vector<Gpu> gpus(count);
  for (unsigned index = 0; index < count; ++index) {
    gpus[index].index = static_cast<int>(index);
  }
  return gpus;
}

}  // namespace assay
