#pragma once

#include "harness/cuda/device.hpp"
#include "harness/cuda/device_memory.hpp"
#include "harness/workloads/injector.hpp"
#include "harness/workloads/samples.hpp"

namespace assay {

using kernels::Pattern;

/// An open GPU and the tools that every active check needs on it.
class Bench {
 public:
  /// Long enough for the host to queue the timed work.
  static constexpr double kQueueSeconds = 50e-6;

  explicit Bench(Case& its_test) : Bench(its_test, its_test.gpu()) {}
  Bench(Case& its_test, const Gpu& its_gpu);

  Case& test;
  const Gpu& gpu;
  const Device device;
  const Stream stream;
  const GpuTimer timer;
  const DeviceArray<kernels::MismatchLog> log;
  Injector faults;

  std::uint32_t fresh_seed() { return static_cast<std::uint32_t>(seeds_()); }
  Pattern fresh_pattern() { return kernels::random_pattern(fresh_seed()); }

  /// Queues the timer around what `work` queues, behind an idle wait that keeps the host's delay out of the interval.
  template <typename Work>
  void queue_timed(const Work& work, double idle_seconds = kQueueSeconds) {
    test.progress();
    kernels::hold(stream, idle_seconds);
    timer.start(stream);
    work();
    timer.stop(stream);
  }

  template <typename Work>
  double time(const Work& work, double idle_seconds = kQueueSeconds) {
    queue_timed(work, idle_seconds);
    return timer.seconds();
  }

  /// Fills the region with what differs from `expected` in every bit.
  void poison(Region region, const Pattern& expected) const { kernels::fill(stream, region, expected.inverse()); }
  /// What kernels have logged since the last call, once the stream is idle.
  kernels::MismatchLog take_log() const;
  /// Ends the case with a FAIL if they have logged a wrong word. `what` names the work.
  void expect_clean_log(std::string_view what, Action action = Action::rma_candidate) const;
  /// Likewise if the region does not hold the pattern. A fault that is due strikes first.
  void expect(Region region, const Pattern& expected, std::string_view what, Action action = Action::rma_candidate);

 private:
  std::mt19937_64 seeds_;
};

}  // namespace assay
