#pragma once

#include <cstdint>

#include "harness/model/check_info.hpp"
#include "harness/model/gpu.hpp"
#include "harness/model/profile.hpp"

namespace assay {

/// The version of the run folder's format.
inline constexpr int kRunFormat = 1;

struct CaseId {
  std::string check;
  std::string gpu;  ///< UUID, or empty for the node.
  int round = 0;    ///< Tells repeats apart: a burn-in's second pass, each of `prove`'s injections.
  ASSAY_FIELDS(check, gpu, round)
  auto operator<=>(const CaseId&) const = default;
};

/// "memory.bandwidth", or "memory.bandwidth.round2" for its first repeat.
inline std::string check_and_round(const CaseId& id) {
  return id.round == 0 ? id.check : id.check + ".round" + std::to_string(id.round + 1);
}

/// A fault for `prove` to plant. The check chooses the place from the seed.
struct Injection {
  std::string kind;
  std::uint64_t seed = 0;
  ASSAY_FIELDS(kind, seed)
};

struct PlannedCase {
  CaseId id;
  std::optional<Injection> injection;
  ASSAY_FIELDS(id, injection)
};

/// What a run sets out to do, written before anything runs, so that a missing result shows.
struct RunPlan {
  int schema_version = kRunFormat;
  std::string suite_version;
  std::string host;
  double started = 0;
  std::vector<std::string> command;
  Plan plan = Plan::standard;
  std::uint64_t seed = 0;
  std::optional<int> expect_gpus;
  int gpus_on_bus = 0;
  std::optional<int> last_run_gpus;  ///< How many GPUs the node's previous run found on the bus.
  std::optional<double> since;       ///< Wall time from which log events count.
  std::string since_run;             ///< The run folder whose last counters are the baseline.
  double wait_idle_seconds = 0;
  std::map<std::string, std::string> settings;  ///< From --set, by "check.parameter".
  std::vector<std::string> partial;             ///< Why the run is narrower than its plan.
  std::vector<ThresholdFile> thresholds;        ///< The model files of these GPUs, then each layer.
  std::vector<Gpu> gpus;                        ///< The GPUs under test.
  std::vector<CheckInfo> checks;                ///< Every check that the suite has.
  std::vector<PlannedCase> cases;
  ASSAY_FIELDS(schema_version, suite_version, host, started, command, plan, seed, expect_gpus, gpus_on_bus,
               last_run_gpus, since, since_run, wait_idle_seconds, settings, partial, thresholds, gpus, checks, cases)

  /// By UUID or PCI address; null for the node and for a GPU outside the run.
  const Gpu* find_gpu(const std::string& id) const {
    for (const Gpu& gpu : gpus) {
      if (!id.empty() && (gpu.uuid == id || gpu.pci == id)) {
        return &gpu;
      }
    }
    return nullptr;
  }
};

}  // namespace assay
