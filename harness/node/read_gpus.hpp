#pragma once

#include <vector>

#include "harness/node/parts.hpp"

namespace assay {

/// How long a call of the driver may take: 20 s, or ASSAY_DRIVER_TIMEOUT.
double driver_patience();

/// Reads the GPUs side by side, each in a thread of its own, and returns one reading for each. A GPU is found by
/// its PCI address or, lacking one, by its index. One that does not answer is left behind with `Why::no_answer`
/// and not waited for again. The wait runs from the last answer of any GPU.
std::vector<GpuReading> read_gpus(const std::vector<Gpu>& gpus, const std::vector<Part>& parts);
GpuReading read_gpu(const Gpu& gpu, const std::vector<Part>& parts);

/// One entry with only its index set for each GPU that the driver counts.
std::vector<Gpu> counted_gpus();

}  // namespace assay
