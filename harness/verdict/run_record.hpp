#pragma once

#include <set>

#include "harness/support/files.hpp"
#include "harness/verdict/series.hpp"

namespace assay {

/// What the monitor saw between one start of the node and the next. Counters mean nothing across a reboot.
struct Boot {
  NodeReading first;
  NodeReading last;
  std::vector<Event> events;
};

/// A journal in brief. Its size does not depend on how long the run took.
struct RunRecord {
  std::vector<CaseRecord> cases;
  std::set<CaseId> started;
  std::vector<Finding> findings;
  std::vector<Boot> boots;
  std::vector<std::map<std::string, Series>> series;  ///< For each of the plan's GPUs.
  std::optional<Moment> last_moment;
  double last_time = 0;
};

RunRecord read_run_record(const Path& run, const RunPlan& plan);

}  // namespace assay
