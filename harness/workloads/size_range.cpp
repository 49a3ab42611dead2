#include "harness/workloads/size_range.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/cuda/host_memory.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {

std::vector<ParameterInfo> size_range_parameters(const char* min, const char* max, const char* factor) {
  return {{.name = "min", .type = ParameterType::bytes, .value = min, .help = "the first size"},
          {.name = "max", .type = ParameterType::bytes, .value = max, .help = "the last size"},
          {.name = "factor",
           .type = ParameterType::number,
           .value = factor,
           .help = "each size over the last",
           .min = 1.001},
          {.name = "step",
           .type = ParameterType::bytes,
           .value = "1",
           .help = "the least growth between sizes; set it alone for evenly spaced sizes"}};
}

std::vector<std::uint64_t> sizes_in_range(const Parameters& parameters) {
  require_rising(parameters, "min", "max");
  const double last = parameters.real("max");
  const double factor = parameters.is_set("step") && !parameters.is_set("factor") ? 1 : parameters.real("factor");
  std::vector<std::uint64_t> sizes{parameters.integer("min")};
  while (sizes.back() < parameters.integer("max")) {
    if (sizes.size() == kMostSizes) {
      throw InputError("the range has more than {} sizes; raise step or factor", kMostSizes);
    }
    const auto size = static_cast<double>(sizes.back());
    const double next = std::max(std::round(size * factor), size + parameters.real("step"));
    sizes.push_back(static_cast<std::uint64_t>(std::min(next, last)));
  }
  return sizes;
}

std::uint64_t largest_possible(std::uint64_t cap, std::uint64_t resolution,
                               const std::function<bool(std::uint64_t)>& possible) {
  if (possible(cap)) {
    return cap;
  }
  std::uint64_t works = 0;
  for (std::uint64_t fails = cap; fails - works > resolution;) {
    const std::uint64_t middle = std::midpoint(works, fails);
    (possible(middle) ? works : fails) = middle;
  }
  return works;
}

void require_rising(const Parameters& parameters, const std::string& low, const std::string& high) {
  if (parameters.real(low) > parameters.real(high)) {
    throw InputError("the range is reversed: {} is {} and {} is {}", low, parameters.values().at(low), high,
                     parameters.values().at(high));
  }
}

void require_device_memory(const Gpu& gpu, double bytes, std::string_view parameter) {
  constexpr double kDriverBytes = 0x1p30;
  if (gpu.memory_bytes && bytes > static_cast<double>(*gpu.memory_bytes) - kDriverBytes) {
    throw InputError("{} needs {} of device memory, and {} has {}, of which the driver keeps up to 1 GiB", parameter,
                     format_bytes(static_cast<std::uint64_t>(std::min(bytes, 0x1p63))), gpu.pci,
                     format_bytes(*gpu.memory_bytes));
  }
}

void require_host_memory(std::uint64_t bytes, std::string_view parameter) {
  if (const std::uint64_t spare = host_memory_to_spare(); bytes > spare) {
    throw InputError("{} needs {} of host memory, and the host can spare {}", parameter, format_bytes(bytes),
                     format_bytes(spare));
  }
}

}  // namespace assay
