#pragma once

#include "harness/supervisor/lane.hpp"
#include "harness/supervisor/monitor_link.hpp"
#include "harness/supervisor/progress.hpp"
#include "harness/supervisor/run_log.hpp"
#include "harness/supervisor/schedule.hpp"

namespace assay {

/// Takes cases through their workers. Each gets a result in the journal, from its worker or in its stead, unless the
/// run has to stop first.
class Executor {
 public:
  Executor(const Path& run, const RunPlan& plan, RunLog& log, MonitorLink& monitor, Waiter& waiter, Progress& progress)
      : run_(run), plan_(plan), log_(log), monitor_(monitor), waiter_(waiter), progress_(progress) {}

  /// Returns whether every case has a result. No worker is left.
  bool execute(std::span<const std::size_t> cases);

 private:
  void run_stage(const Stage& stage);
  void start_due_case(Lane& lane, const Stage& stage, const std::optional<Finding>& obstacle);
  void serve(Lane& lane);
  void release_barrier(const Stage& stage);
  void abandon(Lane& lane, std::string code, const std::string& what_happened);
  void stop_lanes();
  void retire(Lane& lane, const std::string& gpu);
  void settle(const PlannedCase& planned, CaseRecord record);
  void count(const PlannedCase& planned, const Outcome& outcome, double seconds);
  std::optional<Finding> given_up(const CaseId& id) const;

  const Path& run_;
  const RunPlan& plan_;
  RunLog& log_;
  MonitorLink& monitor_;
  Waiter& waiter_;
  Progress& progress_;
  std::map<std::string, Lane> lanes_;
  std::set<std::string> hung_gpus_;
  std::size_t results_ = 0;
};

}  // namespace assay
