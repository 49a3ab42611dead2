#pragma once

#include "harness/model/records.hpp"

namespace assay {

/// How far the limit that was found can vouch for a value.
enum class Backing {
  agreed,    ///< A file's limit, a rule for every model, or a metric that needs none.
  fallback,  ///< Only the check's rough guess for an unknown model.
  nothing,   ///< No limit at all for a metric that needs one.
};

struct AppliedLimit {
  std::optional<Limit> limit;
  Backing backing = Backing::agreed;
  std::optional<int> stale_workload;  ///< A file has a limit, but for this other version of the method.
};

/// The limit for one measurement: the files', else the check's own. `link_share` scales the floors of the host link.
AppliedLimit limit_for(const CheckInfo& check, const MetricInfo& metric, const Measurement& measurement,
                       const Profile& profile, double link_share);

}  // namespace assay
