#pragma once

#include <gtest/gtest.h>

#include "harness/model/report.hpp"
#include "harness/node/watch.hpp"
#include "tests/selftest/standin/node.hpp"

namespace assay::selftest {

using standin::change;
using standin::change_gpu;
using standin::log;
using standin::xid_line;

/// A run on a stand-in node, in this process: discovery, the monitor, the six health checks, a watched case on the
/// first GPU, and the verdict stage. Only the driver is not the real one.
class Rig {
 public:
  explicit Rig(int gpus) : node(gpus) {}

  void add_layer(const std::string& text) { layers_.push_back({"site.json", text}); }
  Report run();
  /// Judges the next run's counters against the last one's, as --since does.
  void since_last_run();

  standin::Node node;
  RunPlan plan{.host = "node01", .plan = Plan::acceptance};
  std::vector<int> selected;     ///< Indices, as --gpu gives them.
  std::function<void()> during;  ///< The watched case. With none, the run is passive.
  std::function<void()> after;   ///< Between that case and the end of the run.

 private:
  Path folder() const { return scratch_ / std::to_string(runs_); }

  Scratch scratch_;
  std::vector<ThresholdFile> layers_;
  int runs_ = 0;
};

/// The plan of a run on the stand-in node's GPUs, with no case.
RunPlan plan_of_node();

inline constexpr int kNode = -1;
inline constexpr int kAnyGpu = -2;

/// A state of the node, and the run's verdict with the finding that explains it.
struct Situation {
  const char* name = "";
  int gpus = 1;
  Plan plan = Plan::acceptance;
  void (*given)(Rig&) = nullptr;
  void (*during)() = nullptr;

  Verdict verdict = Verdict::pass;
  const char* code = nullptr;  ///< Of a finding with that verdict.
  Action action = Action::none;
  int blamed = 0;  ///< The GPU's place. No other GPU may have a finding worse than a note.
  const char* says = "";
};

void PrintTo(const Situation& situation, std::ostream* out);

class Situations : public testing::TestWithParam<Situation> {};

/// The first finding with this code, or one with no code at all.
Finding finding_of(const Report& report, const std::string& code);
std::string all_findings_text(const Report& report);

}  // namespace assay::selftest

#define ASSAY_SITUATIONS(topic, table)                                  \
  INSTANTIATE_TEST_SUITE_P(topic, Situations, testing::ValuesIn(table), \
                           [](const testing::TestParamInfo<Situation>& row) { return row.param.name; })
