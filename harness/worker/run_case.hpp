#pragma once

#include "harness/check/check.hpp"
#include "harness/node/watch.hpp"
#include "harness/plan/outcome.hpp"

namespace assay {

/// What a case needs from outside its process: the supervisor and the journal, or nothing in a program run by itself.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  virtual void progress(std::string_view /*status*/) {}
  virtual std::vector<std::string> barrier(std::string_view /*payload*/) { return {}; }
  virtual void journal(const Record& /*record*/) {}
  virtual void replay(const CaseId& /*id*/, const std::function<void(const BurnWindow&)>& /*visit*/) {}
};

/// Runs cases one after another, each active one inside the health watch.
class CaseRunner {
 public:
  CaseRunner(const RunPlan& plan, Surroundings& surroundings) : plan_(plan), surroundings_(surroundings) {}

  /// Whatever the check throws becomes a finding. The record is journalled before this returns.
  JudgedCase run(const PlannedCase& planned);
  bool context_lost() const { return context_lost_; }

 private:
  class Services;

  Watch& watch();
  void guarded(CaseRecord& record, const std::function<void()>& step);

  const RunPlan& plan_;
  Surroundings& surroundings_;
  CaseJudge judge_{plan_};
  std::optional<Watch> watch_;
  bool context_lost_ = false;
};

/// Throws an InputError when this program lacks the check.
const Check& registered_check(const std::string& name);
std::vector<CheckInfo> registered_infos();

/// Runs the preflight of each of the plan's checks. Returns, by check, those that cannot run for want of a library.
std::map<std::string, Finding> preflight(const RunPlan& plan);

}  // namespace assay
