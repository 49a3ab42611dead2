#pragma once

#include "harness/model/records.hpp"

namespace assay {

/// Applies the health rules to what a case saw. `profile` is that of the case's GPU.
std::vector<Finding> judge_health(const CaseRecord& record, const RunPlan& plan, const Profile& profile);

/// Applies them to the monitor's record of the whole run, which also covers the gaps between cases and the
/// cases whose worker died.
std::vector<Finding> judge_monitoring(const NodeReading& before, const NodeReading& after,
                                      const std::vector<Event>& events, const RunPlan& plan);

/// The share of the model's host-link bandwidth that the agreed slot can carry: 0.5 for x8 in place of x16.
double link_share(const std::optional<PcieLink>& link, const Profile& profile);

}  // namespace assay
