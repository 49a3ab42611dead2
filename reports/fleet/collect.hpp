#pragma once

#include <functional>
#include <memory>
#include <span>

#include "reports/fleet/digest.hpp"

namespace assay {

/// The threshold files that a run must be judged by, in place of its own. Called once for each mix of models.
using DemandedLimits = std::function<std::vector<ThresholdFile>(const RunPlan&)>;

struct Collection {
  std::unique_ptr<Methods> methods = std::make_unique<Methods>();
  std::vector<RunDigest> runs;          ///< Oldest first. A run that was found twice is here once.
  std::vector<std::string> unreadable;  ///< A sentence for each folder that could not be judged, which names it.
};

/// Judges every run in or under `folders`, on all cores, from its journal: a stored report may be stale or missing.
Collection collect_runs(std::span<const Path> folders, const DemandedLimits& demanded = {});

}  // namespace assay
