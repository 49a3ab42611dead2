#pragma once

#include <set>

#include "harness/model/reading.hpp"

namespace assay {

/// Tells the use that other processes make of a GPU from this process's own.
///
/// The driver may list our PID as another namespace has it, or list nobody at all. And its utilisation lags by a
/// second or two, so it shows our own last case, or that of the worker before us.
class Occupancy {
 public:
  explicit Occupancy(double wait_idle_seconds) : wait_idle_seconds_(wait_idle_seconds) {}

  /// Returns a finding if the GPU is still in use when the wait is over. `now` has a fresh `usage`.
  std::optional<Finding> await_idle(const GpuReading& now);
  /// Whether a reading taken while we use the GPU lists someone else.
  static bool has_others(const Usage& usage);
  /// Waits for our own load to fade from the GPU's utilisation, and says whether some is left.
  static bool stays_loaded(const Gpu& gpu);

 private:
  double wait_idle_seconds_;
  std::set<std::string> used_;  ///< The GPUs on which this process has had a case, and so has a context.
  std::set<std::string> busy_;  ///< Those that were waited for in vain, which need not be done for every case.
};

}  // namespace assay
