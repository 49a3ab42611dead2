#pragma once

#include <set>

#include "harness/journal/journal.hpp"

namespace assay {

/// The supervisor's own part of the journal.
class RunLog {
 public:
  explicit RunLog(const Path& run) : journal_(run, "supervisor") {}

  void sitting(Moment moment);
  void started(const CaseId& id);
  void add(const std::vector<Finding>& findings);
  void add(const CaseRecord& record) { journal_.append(record); }

 private:
  JournalWriter journal_;
};

/// How far a run has come, by its journal.
struct History {
  explicit History(const Path& run);

  std::set<CaseId> started;
  std::set<CaseId> finished;
  /// The burns whose last result is only a set-up error, such as a GPU that was not ready just after a reboot.
  std::set<CaseId> hindered_burns;
  std::optional<Sitting> last_sitting;
  /// The cases that the last sitting started and left with no result.
  std::vector<CaseId> interrupted;
  double last_sign_of_life = 0;
};

}  // namespace assay
