#include "harness/node/visibility.hpp"

#include <fmt/core.h>

#include "harness/support/text.hpp"

namespace assay {
namespace {

/// Every GPU or partition that the entry could mean.
std::vector<GpuReading> candidates(const std::vector<GpuReading>& reachable, const std::string& entry) {
  std::vector<GpuReading> found;
  const auto abbreviates = [&](const std::string& name) {
    return entry.size() > 4 && lower_case(name).starts_with(entry);
  };
  for (std::size_t place = 0; place < reachable.size(); ++place) {
    const GpuReading& reading = reachable[place];
    if (entry == std::to_string(place) || abbreviates(reading.gpu.uuid)) {
      found.push_back(reading);
    }
    for (const Partition& partition : reading.partitions.value_or(std::vector<Partition>{})) {
      const std::string old_style =
          fmt::format("MIG-{}/{}/{}", reading.gpu.uuid, partition.gpu_instance, partition.compute_instance);
      if (abbreviates(partition.uuid) || entry == lower_case(old_style)) {
        found.emplace_back(reading).gpu.partition = partition.uuid;
      }
    }
  }
  return found;
}

}  // namespace

std::vector<GpuReading> visible_gpus(const std::vector<GpuReading>& reachable, const std::string& value) {
  std::vector<GpuReading> visible;
  for (const std::string& entry : split(value, ',')) {
    const auto found = candidates(reachable, lower_case(trimmed(entry)));
    if (found.size() != 1) {
      break;
    }
    if (std::ranges::none_of(visible, [&](const GpuReading& seen) { return seen.gpu.index == found[0].gpu.index; })) {
      visible.push_back(found[0]);
    }
  }
  return visible;
}

}  // namespace assay
