#pragma once

#include <variant>

#include "harness/model/reading.hpp"
#include "harness/model/run_plan.hpp"
#include "harness/model/verdict.hpp"
#include "harness/support/statistics.hpp"

// The journal holds what was observed and never a judgement against a limit, so a run can be judged again.

namespace assay {

struct Measurement {
  std::string name;
  double value = 0;
  std::optional<Summary> samples;
  std::optional<double> peak;  ///< The most that this device can physically do.
  std::string not_applicable;  ///< Why this hardware has no such metric; `value` then means nothing.
  std::string location;        ///< Where the value was found, if it has a place: "SM 17".
  ASSAY_FIELDS(name, value, samples, peak, not_applicable, location)
};

/// A sweep or a map, as text cells.
struct Table {
  std::string name;   ///< When set, the table is written as a CSV of this name and may be plotted.
  std::string title;  ///< When set, the table is printed under this title.
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
  ASSAY_FIELDS(name, title, columns, rows)
};

struct CaseStarted {
  static constexpr std::string_view record_name = "started";
  CaseId id;
  double time = 0;
  ASSAY_FIELDS(id, time)
};

struct CaseRecord {
  static constexpr std::string_view record_name = "case";
  CaseId id;
  double started = 0;
  double seconds = 0;
  std::map<std::string, std::string> parameters;  ///< The values in force.
  std::vector<std::string> changed_workload;      ///< The parameters whose values make the rate limits void.
  std::vector<Measurement> measurements;
  std::vector<Finding> findings;  ///< Those that depend on no limit: mismatches, set-up errors, notes.
  std::vector<Table> tables;
  std::string not_applicable;
  bool gpu_shared = false;   ///< Another process used the GPU during the case, so its rates prove nothing.
  bool host_shared = false;  ///< GPUs outside the run were busy, so host-side rates can only warn.
  std::optional<Sample> conditions;
  HealthEvidence health;
  std::string planted;  ///< The location of the injected fault, as a finding that caught it would give it.
  ASSAY_FIELDS(id, started, seconds, parameters, changed_workload, measurements, findings, tables, not_applicable,
               gpu_shared, host_shared, conditions, health, planted)
};

/// A few seconds of one phase of the burn, written as it ends. A resumed burn goes on from these.
struct BurnWindow {
  static constexpr std::string_view record_name = "window";
  CaseId id;
  double time = 0;
  double loaded_seconds = 0;  ///< Since the burn began, over all sittings, at the window's end.
  double seconds = 0;
  std::string phase;
  std::map<std::string, double> values;  ///< By metric name.
  ASSAY_FIELDS(id, time, loaded_seconds, seconds, phase, values)
};

/// A finding that belongs to the run and to no case.
struct RunFinding {
  static constexpr std::string_view record_name = "finding";
  double time = 0;
  Finding finding;
  ASSAY_FIELDS(time, finding)
};

enum class Moment { began, stopped, finished };
constexpr std::array<std::string_view, 3> enum_names(Moment) { return {"began", "stopped", "finished"}; }

/// The supervisor began, was told to stop, or came to the end. A beginning with no end means that it was killed or
/// that the node went down.
struct Sitting {
  static constexpr std::string_view record_name = "sitting";
  Moment moment = Moment::began;
  double time = 0;
  std::string boot_id;
  ASSAY_FIELDS(moment, time, boot_id)
};

using Record = std::variant<Sitting, NodeReading, Telemetry, Event, CaseStarted, CaseRecord, BurnWindow, RunFinding>;

}  // namespace assay
