#pragma once

#include "harness/workloads/bench.hpp"
#include "harness/workloads/sm_work.hpp"

namespace assay {

/// The names of every unit that some GPU has.
std::vector<std::string> unit_names();

/// The work that screens the units in `units` that this GPU has. Each unit gets a short launch that the CPU replays,
/// of `iterations`, and launches `vote_factor` times as long, with other data, that the SMs must agree on.
std::vector<SmWork> unit_work(Bench& bench, const std::vector<std::string>& units, std::uint32_t iterations,
                              std::uint32_t vote_factor);

/// Holds the special functions against the CPU, within the error that the PTX manual allows.
std::optional<Finding> check_special_functions(Bench& bench, std::uint32_t iterations);

}  // namespace assay
