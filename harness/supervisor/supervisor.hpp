#pragma once

#include "harness/model/report.hpp"
#include "harness/plan/options.hpp"
#include "harness/supervisor/monitor_link.hpp"
#include "harness/supervisor/run_log.hpp"

namespace assay {

/// One sitting of a run: `create` or `resume`, then `execute`, then `finish`.
class Supervisor {
 public:
  explicit Supervisor(RunOptions options)
      : options_(std::move(options)), waiter_(options_.stall_seconds, options_.deadline_seconds) {}

  /// Plans a run and makes its folder. Bad options are an InputError and leave nothing. Anything else that stops the
  /// run is returned and journalled, and the plan then has no cases.
  std::vector<Finding> create();
  /// Makes a run that holds only this finding.
  void create_refused(const Finding& obstacle);
  /// Takes up the cases that have no result. What prevents that is returned but not journalled, so that a later try
  /// can still end well.
  std::vector<Finding> resume(const Path& run);

  void execute();
  /// In place of `execute`: keeps the monitor and the locks while other processes run the cases, until it is
  /// released, which counts as the end of the cases, or `abandoned` returns true.
  void keep(const std::function<bool()>& abandoned);
  /// Takes the last reading and closes the sitting. Returns whether the run came to its end.
  bool finish();

  const Path& folder() const { return folder_; }
  /// The UUIDs of the GPUs that another run holds.
  const std::vector<std::string>& locked_gpus() const { return locked_gpus_; }

 private:
  void open(const Path& folder);
  std::vector<Finding> preflight(const Discovery& discovery);
  void lock_gpus();
  void set_aside();

  RunOptions options_;
  Waiter waiter_;
  MonitorLink monitor_{waiter_};
  Path folder_;
  RunPlan plan_;
  std::optional<RunLog> log_;
  std::vector<Descriptor> locks_;
  std::vector<std::size_t> pending_;
  std::map<std::string, Finding> unavailable_checks_;
  std::vector<std::string> locked_gpus_;
  bool resumed_ = false;
  bool complete_ = false;
};

/// A finding when the case would load a GPU that another run holds.
std::optional<Finding> lock_in_the_way(const RunPlan& plan, const CaseId& id, std::span<const std::string> locked_gpus);

/// Judges a run and writes its reports. When they cannot be written, the returned report says so and is not green.
Report conclude(const Path& run);

}  // namespace assay
