#pragma once

#include <functional>
#include <stdexcept>

#include "harness/check/parameters.hpp"
#include "harness/model/records.hpp"

namespace assay {

/// Ends a case early with a finding. What the case has measured so far is kept.
class CaseStopped : public std::runtime_error {
 public:
  explicit CaseStopped(Finding stop, bool lost = false)
      : std::runtime_error(stop.message), finding(std::move(stop)), context_lost(lost) {}

  Finding finding;
  bool context_lost;  ///< CUDA is unusable in this process from now on.
};

/// What a case needs from the process that runs it.
class CaseServices {
 public:
  virtual ~CaseServices() = default;

  /// Shows that work goes on, which holds off the stall deadline. Cheap enough to call for every sample.
  /// A `status` that is not empty is shown to the user.
  virtual void progress(std::string_view status) = 0;
  /// Waits for the check's cases on the other GPUs, apart from those that have ended.
  /// Returns the payloads that they brought.
  virtual std::vector<std::string> barrier(std::string_view payload) = 0;
  virtual Sample sample() = 0;
  /// Reads the PCIe link of the case's GPU.
  virtual PcieLink link() = 0;
  /// Journals a window at once, so that it survives a crash.
  virtual void record(const BurnWindow& window) = 0;
  /// Journals a finding at once, likewise.
  virtual void record(const Finding& finding) = 0;
  /// Streams the windows that earlier sittings of this case left.
  virtual void replay(const std::function<void(const BurnWindow&)>& visit) = 0;
};

/// A seed that differs from case to case, and is the same whenever the run's seed is.
std::uint64_t case_seed(std::uint64_t run_seed, const CaseId& id);

/// One check on one GPU or on the node: its inputs, and the record that it fills. Judging comes after it returns.
class Case {
 public:
  Case(const CheckInfo& check, const RunPlan& run, const PlannedCase& planned, CaseServices& case_services);

  const RunPlan& plan;
  const Parameters parameters;
  const std::optional<Injection> injection;
  const std::uint64_t seed;  ///< From the run's seed, the check, the GPU and the round.
  CaseServices& services;
  CaseRecord record;

  /// The GPU of a case that has one.
  const Gpu& gpu() const;

  void measure(std::string metric, double value, std::optional<double> peak = {});
  /// The metric's value is the median.
  void measure(std::string metric, std::vector<double> samples, std::optional<double> peak = {});
  void metric_not_applicable(std::string metric, std::string reason);

  /// A wrong result: FAIL, whatever else happens.
  void mismatch(std::string message, std::string location);
  void note(std::string code, std::string message);
  void progress(std::string_view status = {}) { services.progress(status); }
  bool injects(std::string_view kind) const { return injection && injection->kind == kind; }
};

}  // namespace assay
