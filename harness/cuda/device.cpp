#include "harness/cuda/device.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/cuda/host_memory.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// The hexadecimal digits of "GPU-8e...-..." or "MIG-8e...-...".
std::string uuid_digits(const std::string& uuid) {
  std::string digits = lower_case(uuid.substr(uuid.find('-') + 1));
  std::erase(digits, '-');
  return digits;
}

std::string uuid_digits(const cudaUUID_t& uuid) {
  return fmt::format("{:02x}", fmt::join(kernels::as<std::array<std::uint8_t, sizeof(uuid)>>(uuid), ""));
}

int attribute(cudaDeviceAttr which, int ordinal) {
  int value = 0;
  ASSAY_CUDA(cudaDeviceGetAttribute, &value, which, ordinal);
  return value;
}

Device describe(int ordinal, const cudaDeviceProp& properties) {
  return {.ordinal = ordinal,
          .architecture = 10 * properties.major + properties.minor,
          .sm_count = static_cast<unsigned>(properties.multiProcessorCount),
          .max_clock_hz = 1e3 * attribute(cudaDevAttrClockRate, ordinal),
          .memory_clock_hz = 1e3 * attribute(cudaDevAttrMemoryClockRate, ordinal),
          .memory_bus_bits = properties.memoryBusWidth,
          .fp32_to_fp64_ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, ordinal),
          .total_bytes = properties.totalGlobalMem,
          .l2_bytes = static_cast<std::size_t>(properties.l2CacheSize),
          .shared_bytes_per_sm = properties.sharedMemPerMultiprocessor,
          .shared_bytes_per_block = properties.sharedMemPerBlockOptin,
          .numa_node = attribute(cudaDevAttrHostNumaId, ordinal),
          .shares_host_memory = properties.integrated != 0,
          .coherent_host_link = properties.pageableMemoryAccessUsesHostPageTables != 0,
          .can_prefetch = properties.concurrentManagedAccess != 0};
}

Device find_device(const Gpu& gpu) {
  int count = 0;
  ASSAY_CUDA(cudaGetDeviceCount, &count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    cudaDeviceProp properties{};
    ASSAY_CUDA(cudaGetDeviceProperties, &properties, ordinal);
    const std::string digits = uuid_digits(properties.uuid);
    if (digits == uuid_digits(gpu.uuid) || digits == uuid_digits(gpu.partition)) {
      return describe(ordinal, properties);
    }
  }
  throw CaseStopped({.action = Action::fix_environment,
                     .code = "cuda",
                     .message = fmt::format("CUDA sees {} GPUs, and {} is not among them", count, gpu.uuid)});
}

}  // namespace

void Device::make_current() const { ASSAY_CUDA(cudaSetDevice, ordinal); }

std::uint64_t Device::usable_bytes() const { return shares_host_memory ? host_memory_to_spare() : total_bytes; }

Device open_device(const Gpu& gpu) {
  Device device = find_device(gpu);
  device.make_current();
  const Stream stream;
  const DeviceArray<kernels::CodeFeatures> features;
  features.clear(stream);
  kernels::report_code_features(stream, features.get());
  device.code = features.read(stream).front();
  return device;
}

}  // namespace assay
