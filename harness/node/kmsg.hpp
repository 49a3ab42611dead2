#pragma once

#include <memory>

#include "harness/model/reading.hpp"

namespace assay {

/// The wall time at which the log's clock stood at zero.
double boot_time();

/// The GPU events that the kernel logs, read from /dev/kmsg.
class KernelLog {
 public:
  KernelLog();
  ~KernelLog();

  /// Why the log cannot be read.
  const std::optional<Unknown>& problem() const;
  /// This boot's events so far, timed by the log. Those before the wall time `since` are marked as earlier.
  std::vector<Event> backlog(double since);
  void skip_backlog();
  /// The events since the last call, timed by their arrival: over months the log's own clock drifts by minutes.
  std::vector<Event> poll();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace assay
