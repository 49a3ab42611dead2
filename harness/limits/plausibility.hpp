#pragma once

#include <span>

#include "harness/limits/layer.hpp"

namespace assay {

/// Holds a valid layer against the `models` that it may be used on, to catch a slip of the unit or of a zero.
/// Throws an InputError for a floor above the physical peak of them all. Returns a sentence for each limit that is so
/// loose for them all that it could not fail.
std::vector<std::string> check_plausibility(const Layer& layer, std::span<const Layer> models,
                                            std::span<const CheckInfo> checks);

}  // namespace assay
