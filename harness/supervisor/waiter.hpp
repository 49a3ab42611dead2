#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/clock.hpp"
#include "harness/support/files.hpp"

namespace assay {

struct Stop {
  bool by_deadline = false;
  std::string cause;  ///< "signal 15 (Terminated)", "its deadline"
};

enum class Waited { done, timed_out, cut_short };

/// The one place where a supervisor sleeps, so that a signal, a child's death or the deadline always wakes it.
/// It takes over the process's signals; a closed terminal or pipe no longer ends the process.
class Waiter {
 public:
  Waiter(double stall_seconds, std::optional<double> deadline_seconds);

  /// Sleeps until a descriptor can be read or something else happens, and at most `seconds`.
  void wait(const std::vector<int>& descriptors, double seconds);
  /// Waits for `condition` until the stall limit, or only briefly once the run has to stop.
  Waited until(const std::vector<int>& descriptors, const std::function<bool()>& condition);

  /// Why the run has to stop, if it has.
  const std::optional<Stop>& stop() const { return stop_; }
  /// Whether SIGUSR1 has come, with which CTest's clean-up ends a run in good order.
  bool released() const { return released_; }
  double stall_seconds() const { return stall_seconds_; }
  /// How often to look at what has no descriptor to wait on, such as a stall.
  double look_seconds() const { return std::min(stall_seconds_ / 4, 1.0); }

 private:
  Descriptor signals_;
  double stall_seconds_;
  std::optional<double> deadline_seconds_;
  Stopwatch clock_;
  std::optional<Stop> stop_;
  bool released_ = false;
};

}  // namespace assay
