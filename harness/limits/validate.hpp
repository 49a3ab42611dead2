#pragma once

#include <span>

#include "harness/limits/layer.hpp"
#include "harness/model/check_info.hpp"

namespace assay {

/// Every metric that can have a limit, by the limit's key.
std::map<std::string, MetricInfo> metrics_by_key(std::span<const CheckInfo> checks);

/// Throws an InputError for a limit or waiver that does not exist, a wrong unit, or a limit that nothing could meet.
void validate(const Layer& layer, std::span<const CheckInfo> checks);

/// Throws an InputError when layers that are each valid add up to a limit that nothing could meet.
void validate(const Profile& profile);

}  // namespace assay
