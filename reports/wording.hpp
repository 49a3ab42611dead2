#pragma once

#include "harness/model/report.hpp"

// How every report words the parts of a run, so that all formats agree.

namespace assay {

/// The PCI address, which stays the same from night to night, or "node" for an empty id.
std::string slot_of(const RunPlan& plan, const std::string& id);
/// "GPU 3 (0000:18:00.0)"
std::string gpu_label(const RunPlan& plan, const std::string& id);
/// Model, UUID and serial number.
std::string identity_text(const Gpu& gpu);
/// "0-2,5": the indices of these GPUs, then the ids of those that are not under test, or "node".
std::string gpu_list(const RunPlan& plan, const std::vector<std::string>& ids);

/// "memory.bandwidth 0000:18:00.0": unique within a run, and the same from run to run.
std::string case_name(const JudgedCase& judged, const RunPlan& plan);
/// A command line that a shell splits into these words again.
std::string shell_words(const std::vector<std::string>& words);
std::optional<std::string> driver_version(const Report& report);

/// "3201 GB/s"
std::string quantity_text(double value, const std::string& unit);
/// ">= 3045", "<= 9 (warn > 4)"
std::string limit_text(const Limit& limit);
/// "+5.1%"
std::string percent_text(double percent);
/// "read 3201 GB/s, limit >= 3045 (measured, h100.json), margin +5.1%"
std::string metric_text(const JudgedMetric& metric);
/// The message with its location, where the message does not give that.
std::string cause_text(const Finding& finding);
/// Empty when there is nothing to do.
std::string_view action_text(const Finding& finding);
/// The cause, then the action if there is one.
std::string finding_text(const Finding& finding);
/// The verdict's name, or NOTE for a finding that passes.
std::string_view finding_label(Verdict verdict);

/// What keeps a run from counting as acceptance, a sentence each: injected, unfinished, partial.
std::vector<std::string> run_marks(const Report& report);
/// Every threshold file that the run's GPUs were judged by.
std::vector<Origin> threshold_files(const Report& report);

struct CheckFinding {
  std::string check;  ///< Empty for a finding of the run.
  Finding finding;    ///< `gpu` is filled in from the case.
};
/// The findings of the run and of its cases, worst first.
std::vector<CheckFinding> all_findings(const Report& report);

/// One finding and every GPU that has it.
struct SharedFinding : CheckFinding {
  std::vector<std::string> gpus;
};
/// As all_findings, but a finding that several GPUs have word for word comes once.
std::vector<SharedFinding> shared_findings(const Report& report);
/// "GPU 3 (0000:18:00.0)", "GPU 0-7" or "node"
std::string where_text(const SharedFinding& shared, const RunPlan& plan);

/// The file that a named table goes to. A stored name cannot lead out of the folder.
std::string csv_name(const Table& table);

/// The cases of each check, in the plan's order.
std::vector<std::vector<const JudgedCase*>> cases_by_check(const Report& report);

}  // namespace assay
