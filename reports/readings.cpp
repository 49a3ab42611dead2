#include "reports/readings.hpp"

#include "harness/health/changes.hpp"

namespace assay {

Configuration configuration_of(const Report& report, const Gpu& gpu) {
  for (const JudgedCase& judged : report.cases) {
    const std::optional<NodeReading>& node = judged.record.health.node;
    const GpuReading* reading = node ? find_gpu(*node, gpu.uuid) : nullptr;
    if (reading != nullptr && reading->configuration) {
      return *reading->configuration;
    }
  }
  return {};
}

}  // namespace assay
