#pragma once

#include "harness/cuda/device.hpp"
#include "harness/model/reading.hpp"
#include "kernels/precision.hpp"

// The most that a device can physically do at its maximum clock, in the units of the metrics.

namespace assay {

/// GB/s.
double memory_peak(const Device& device);
/// GB/s, over all SMs.
double shared_memory_peak(const Device& device);
/// TFLOP/s of plain multiply-adds in fp16, fp32 or fp64.
double fma_peak(const Device& device, kernels::Precision precision);
/// Dense TFLOP/s, or nothing when the GPU has no tensor cores for the precision.
std::optional<double> tensor_peak(const Device& device, kernels::Precision precision);
/// GB/s each way, or nothing when the link could not be read.
std::optional<double> link_peak(const PcieLink& link);

}  // namespace assay
