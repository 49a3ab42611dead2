#pragma once

#include "harness/plan/outcome.hpp"
#include "harness/support/clock.hpp"
#include "reports/console.hpp"

namespace assay {

/// Writes to standard output, and carries on when nobody is there to read it.
void say(std::string_view text);

/// Shows a run as it goes: on a terminal one line that changes, otherwise a plain line for each case and a heartbeat.
class Progress {
 public:
  enum class Show { all, heartbeat };
  Progress(const RunPlan& plan, std::size_t cases_left, Show show);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { show_live({}); }

  void started(const PlannedCase& planned);
  void status(const PlannedCase& planned, const std::string& text);
  void finished(const PlannedCase& planned, const Outcome& outcome, double seconds);

 private:
  std::string count() const;
  void show_live(const std::string& text) const;

  const RunPlan& plan_;
  Show show_;
  Style style_ = stdout_style();
  std::size_t done_;
  Stopwatch clock_;
  struct Heartbeat {
    double due = 0;
    double interval = 5;
  };
  std::map<CaseId, Heartbeat> heartbeats_;
};

}  // namespace assay
