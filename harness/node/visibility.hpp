#pragma once

#include "harness/model/reading.hpp"

namespace assay {

/// The GPUs that a value of CUDA_VISIBLE_DEVICES names, in its order. As in CUDA, the list ends at the first entry
/// that names none. `reachable` are the GPUs that this process may open, in NVML's order, which numbers count.
std::vector<GpuReading> visible_gpus(const std::vector<GpuReading>& reachable, const std::string& value);

}  // namespace assay
