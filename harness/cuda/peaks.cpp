#include "harness/cuda/peaks.hpp"

#include <cmath>

namespace assay {
namespace {

using kernels::Precision;

double teraflops(const Device& device, double multiply_adds_per_sm_cycle) {
  return 2 * multiply_adds_per_sm_cycle * device.sm_count * device.max_clock_hz / 1e12;
}

/// FP16 multiply-adds that an SM's tensor cores do in a cycle.
double tensor_width(int architecture) {
  if (architecture >= 100 && architecture < 120) {
    return 4096;
  }
  return architecture == 90 ? 2048 : architecture == 80 || architecture == 87 ? 1024 : 512;
}

}  // namespace

double memory_peak(const Device& device) { return 2 * device.memory_clock_hz * device.memory_bus_bits / 8 / 1e9; }

double shared_memory_peak(const Device& device) { return 128.0 * device.sm_count * device.max_clock_hz / 1e9; }

double fma_peak(const Device& device, Precision precision) {
  const double fp32_lanes = device.architecture <= 80 ? 64 : 128;
  if (precision == Precision::fp16) {  // some later GPUs have half of this
    return teraflops(device, device.architecture < 80 ? 128 : 256);
  }
  return teraflops(device, precision == Precision::fp64 ? fp32_lanes / device.fp32_to_fp64_ratio : fp32_lanes);
}

std::optional<double> tensor_peak(const Device& device, Precision precision) {
  const auto from = [&](int architecture, double share) -> std::optional<double> {
    if (device.architecture < architecture) {
      return std::nullopt;
    }
    return teraflops(device, share * tensor_width(device.architecture));
  };
  switch (precision) {
    case Precision::fp16:
      return from(70, 1);
    case Precision::bf16:
      return from(80, 1);
    case Precision::tf32:
      return from(80, 0.5);
    case Precision::int8:
      return from(75, 2);
    case Precision::fp8:
      return from(89, 2);
    case Precision::fp64:
      return device.architecture >= 80 && device.fp32_to_fp64_ratio <= 2
                 ? std::optional(2 * fma_peak(device, precision))
                 : std::nullopt;
    case Precision::fp32:
      break;
  }
  return std::nullopt;
}

std::optional<double> link_peak(const PcieLink& link) {
  if (!link.generation || !link.width) {
    return std::nullopt;
  }
  const int generation = *link.generation;
  const double gigabits = generation < 3 ? 2.0 * generation : std::ldexp(8.0 * 128 / 130, generation - 3);
  return gigabits * *link.width / 8;
}

}  // namespace assay
