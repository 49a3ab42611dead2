#pragma once

#include <span>
#include <vector>

#include "harness/model/gpu.hpp"
#include "harness/model/verdict.hpp"

// Which GPUs talk when, and who is to blame for a slow pair. GPUs are positions in a list.

namespace assay {

struct Pair {
  std::size_t from;
  std::size_t to;

  Pair reversed() const { return {to, from}; }
  auto operator<=>(const Pair&) const = default;
};

/// Every unordered pair once, in as few rounds as can be, with no GPU twice in a round.
std::vector<std::vector<Pair>> pair_rounds(std::size_t gpus);

enum class PeerPath { through_host, pcie, nvlink };

struct PairRate {
  Pair pair;
  PeerPath path;
  double rate;
};

/// Holds each pair against the good pairs of its kind of path. A slow NVLink pair is a FAIL. Other paths differ with
/// the server's layout, so only a far slower one is a WARN. A GPU that is in every slow pair is named.
std::vector<Finding> blame_slow_pairs(std::span<const PairRate> rates, std::span<const Gpu> gpus,
                                      std::string_view measure);

}  // namespace assay
