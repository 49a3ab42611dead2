#pragma once

#include <functional>

#include "harness/check/parameters.hpp"

namespace assay {

inline constexpr std::size_t kMostSizes = 10000;

/// The parameters `min`, `max`, `factor` and `step` of a sweep over sizes.
std::vector<ParameterInfo> size_range_parameters(const char* min, const char* max, const char* factor);

/// The sizes that they give, rising, with `max` last. Throws an InputError for a range that is reversed or too fine.
std::vector<std::uint64_t> sizes_in_range(const Parameters& parameters);

/// By bisection, to within `resolution`: the largest size up to `cap` that is `possible`, or 0.
std::uint64_t largest_possible(std::uint64_t cap, std::uint64_t resolution,
                               const std::function<bool(std::uint64_t)>& possible);

/// Throws an InputError unless the parameter `low` is at most the parameter `high`.
void require_rising(const Parameters& parameters, const std::string& low, const std::string& high);
/// Throws an InputError when `parameter` makes a check need more memory than the GPU has, or the host can spare.
void require_device_memory(const Gpu& gpu, double bytes, std::string_view parameter);
void require_host_memory(std::uint64_t bytes, std::string_view parameter);

}  // namespace assay
