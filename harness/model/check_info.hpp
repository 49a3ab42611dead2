#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/reflect.hpp"

namespace assay {

enum class Plan { probe, quick, standard, acceptance, burn_in, prove };
constexpr std::array<std::string_view, 6> enum_names(Plan) {
  return {"probe", "quick", "standard", "acceptance", "burn-in", "prove"};
}
constexpr bool is_strict(Plan plan) { return plan == Plan::acceptance || plan == Plan::burn_in; }

/// What a check occupies, which decides what may run beside it and how many cases it has.
enum class Needs {
  nothing,       ///< Passive; one case a GPU.
  nothing_node,  ///< Passive; one case for the node.
  gpu,           ///< One case a GPU; GPUs run side by side.
  gpu_and_host,  ///< One case a GPU; GPUs take turns.
  together,      ///< One case a GPU, each in its own process, all at once; they meet at barriers.
  all_gpus,      ///< One case for the node, with every GPU in one process.
};
constexpr std::array<std::string_view, 6> enum_names(Needs) {
  return {"nothing", "nothing_node", "gpu", "gpu_and_host", "together", "all_gpus"};
}
constexpr bool is_passive(Needs needs) { return needs == Needs::nothing || needs == Needs::nothing_node; }
constexpr bool is_node_wide(Needs needs) { return needs == Needs::nothing_node || needs == Needs::all_gpus; }

enum class ParameterType { count, bytes, seconds, number, names };
constexpr std::array<std::string_view, 5> enum_names(ParameterType) {
  return {"count", "bytes", "seconds", "number", "names"};
}

struct ParameterInfo {
  std::string name;
  ParameterType type = ParameterType::count;
  std::string value;  ///< The default, as a user would type it.
  std::string help;
  double min = 1;
  double max = 0x1p53;
  std::vector<std::string> choices;            ///< For `names`, a comma-separated list drawn from these.
  std::map<std::string, std::string> by_plan;  ///< Other defaults, by plan name. Limits hold for these too.
  bool changes_workload = true;                ///< Whether another value makes the check's rate limits void.
  ASSAY_FIELDS(name, type, value, help, min, max, choices, by_plan, changes_workload)
};

enum class Better { higher, lower };
constexpr std::array<std::string_view, 2> enum_names(Better) { return {"higher", "lower"}; }

/// What a metric's healthy value depends on, which decides how it is judged and calibrated.
enum class Bound {
  chip,       ///< The GPU alone: a tight limit, and siblings must agree.
  sustained,  ///< The GPU under its power cap, so also the cooling and the luck of the silicon.
  link,       ///< The host link: the floor scales with the agreed link.
  host,       ///< CPUs, memory and operating system: a close warning, and a failing limit for gross faults.
  exact,      ///< Nothing: a count or share whose limit holds whatever the parameters.
};
constexpr std::array<std::string_view, 5> enum_names(Bound) { return {"chip", "sustained", "link", "host", "exact"}; }

struct MetricInfo {
  std::string name;
  std::string unit;
  Better better = Better::higher;
  Bound bound = Bound::chip;
  bool needs_limit = true;
  /// When the files have no limit, this fraction of the measurement's peak is the floor.
  std::optional<double> fallback_fraction;
  /// When the files have no limit, this one, which holds for any model: a floor or a ceiling, by `better`.
  std::optional<double> fallback_limit;
  std::optional<double> fallback_warning;  ///< Likewise, when the files have no warning limit.
  ASSAY_FIELDS(name, unit, better, bound, needs_limit, fallback_fraction, fallback_limit, fallback_warning)
};

inline bool is_host_side(const MetricInfo& metric) {
  return metric.bound == Bound::host || metric.bound == Bound::link;
}
inline bool is_rate(const MetricInfo& metric) { return metric.unit.ends_with("/s"); }

/// What a check declares about itself.
struct CheckInfo {
  std::string name;  ///< "group.check"; the group is its CTest label.
  std::string summary;
  int workload = 1;  ///< The version of the method. Raise it when results stop being comparable.
  /// The lightest plan that runs the check. `prove` runs the checks that have faults.
  Plan from_plan = Plan::standard;
  Needs needs = Needs::gpu;
  int order = 50;  ///< Lower runs first.
  std::vector<ParameterInfo> parameters;
  std::vector<MetricInfo> metrics;
  std::vector<std::string> faults;  ///< The kinds that `prove` can inject.
  std::string not_validated;        ///< What part of the check has never run on real hardware, for the reports.
  ASSAY_FIELDS(name, summary, workload, from_plan, needs, order, parameters, metrics, faults, not_validated)
};

}  // namespace assay
