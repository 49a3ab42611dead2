#pragma once

#include "harness/workloads/bench.hpp"

namespace assay {

inline constexpr std::size_t kManagedPageBytes = 4096;
/// Oversubscribed managed memory can hang a GPU, so the suite never has more than this, nor more than is free.
inline constexpr std::size_t kMostManagedBytes = 256 << 20;

/// Who adds one to a counter in each page for every launch.
enum class Touch { nobody = 0, host = 1, both = 2 };
constexpr std::array<std::string_view, 3> enum_names(Touch) { return {"untouched", "host_touched", "both_touched"}; }

/// Microseconds for a launch, its wait and the touches, with that many managed pages. The counters are verified.
std::vector<double> managed_launch_times(Bench& bench, std::size_t pages, Touch touch, const Sampling& sampling);

/// GB/s of moving managed memory from the host to the GPU ahead of its use. The data is verified.
std::vector<double> prefetch_rates(Bench& bench, std::size_t bytes, const Sampling& sampling);

}  // namespace assay
