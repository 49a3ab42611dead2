#pragma once

#include <functional>

#include "harness/model/records.hpp"

namespace assay {

using ProfileOf = std::function<Profile(const Gpu&)>;

/// Applies the health rules to what a case saw. `profile` is that of the case's GPU. A node-wide case judges the GPUs
/// of another model than the plan's first by `profile_of`.
std::vector<Finding> judge_health(const CaseRecord& record, const RunPlan& plan, const Profile& profile,
                                  const ProfileOf& profile_of = {});

/// Applies them to the monitor's record of the whole run, which also covers the gaps between cases and the
/// cases whose worker died.
std::vector<Finding> judge_monitoring(const NodeReading& before, const NodeReading& after,
                                      const std::vector<Event>& events, const RunPlan& plan, const Profile& profile);

/// The share of the model's host-link bandwidth that the agreed slot can carry: 0.5 for x8 in place of x16.
double link_share(const std::optional<PcieLink>& link, const Profile& profile);

}  // namespace assay
