#pragma once

#include <cstdint>
#include <set>

#include "harness/model/run_plan.hpp"

namespace assay {

/// The value that `plan` gives a parameter when --set does not.
const std::string& default_value(const ParameterInfo& parameter, Plan plan);

/// A check's parameter values in one run: --set, else the plan's default, else the check's.
class Parameters {
 public:
  /// Throws an InputError for a value of the wrong type or out of range.
  Parameters(const CheckInfo& check, const RunPlan& plan);

  /// For the types `count` and `bytes`.
  std::uint64_t integer(const std::string& name) const;
  /// For the types `seconds` and `number`.
  double real(const std::string& name) const;
  /// For the type `names`, in the order of the parameter's choices.
  std::vector<std::string> names(const std::string& name) const;
  /// Whether --set gave it, even at its default.
  bool is_set(const std::string& name) const { return set_.contains(name); }
  /// How many GPUs the run has.
  std::size_t gpu_count() const { return gpu_count_; }

  const std::map<std::string, std::string>& values() const { return values_; }
  /// The parameters that --set moved off their default, and whose change makes the rate limits void.
  const std::vector<std::string>& changed_workload() const { return changed_workload_; }
  /// The parameters that --set moved off their default, whatever the effect.
  const std::vector<std::string>& changed() const { return changed_; }

 private:
  std::size_t gpu_count_;
  std::map<std::string, std::string> values_;
  std::map<std::string, double> numbers_;
  std::set<std::string> set_;
  std::vector<std::string> changed_;
  std::vector<std::string> changed_workload_;
};

}  // namespace assay
