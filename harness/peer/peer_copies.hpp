#pragma once

#include <span>

#include "harness/check/case.hpp"

namespace assay {

/// The pointer chase needs this much.
inline constexpr std::size_t kLeastPeerBytes = 1 << 20;

/// Times and verifies every ordered pair: by copy engine and by kernel, one way and both, and latency. Records the
/// table "peer-matrix", the worst pair of each measure, and who is to blame for slow pairs.
void measure_peer_copies(Case& test, std::span<const Gpu> gpus, std::size_t bytes, std::size_t samples);

}  // namespace assay
