#pragma once

#include "harness/supervisor/child.hpp"

namespace assay {

/// The supervisor's end of the monitor process, which makes every driver call on its behalf. No call here waits
/// longer than the stall limit.
class MonitorLink {
 public:
  explicit MonitorLink(Waiter& waiter) : waiter_(waiter) {}

  /// Throws an InputError when the checks program does not work.
  std::vector<CheckInfo> describe();
  /// A driver that hangs or crashes is the discovery's problem.
  Discovery discover();

  struct Preflight {
    std::vector<Finding> obstacles;              ///< These stop the run.
    std::map<std::string, Finding> unavailable;  ///< By check.
  };
  /// Throws an InputError for parameters that cannot work.
  Preflight preflight(const RunPlan& plan);

  /// Names the run, and monitors it only if a worker has to be examined.
  void stand_by(const Path& run) { run_ = run; }
  /// Returns at once; `await_first_reading` must come before any load.
  void start(const Path& run);
  void await_first_reading();
  /// To be called whenever `descriptors` can be read, and now and then besides.
  void serve();
  std::vector<int> descriptors() const;

  /// A FAIL when the GPU or the driver has shown a fault since that wall time, or does not answer.
  std::optional<Finding> examine(const std::string& gpu, double since);
  /// Takes the last reading. False when the run had to stop first.
  bool finish();

  /// What has gone wrong with the monitor since the last call.
  std::vector<Finding> take_troubles() { return std::exchange(troubles_, {}); }

 private:
  void send(const Message& request);
  std::optional<Message> await(Topic topic, std::string_view step);
  void lose(Waited waited, std::string_view step);
  bool restart();
  Finding take_trouble();

  Waiter& waiter_;
  std::optional<Child> child_;
  Path run_;
  bool reading_awaited_ = false;
  std::optional<Finding> hang_;
  std::vector<Finding> troubles_;
};

}  // namespace assay
