#pragma once

#include <span>

#include "harness/model/gpu.hpp"
#include "harness/model/profile.hpp"

namespace assay {

/// What `files` add up to for one GPU: every fact, waiver and limit with its origin, and the fallback of each metric
/// that they leave out.
std::string profile_text(const Gpu& gpu, std::span<const ThresholdFile> files, std::span<const CheckInfo> checks);

}  // namespace assay
