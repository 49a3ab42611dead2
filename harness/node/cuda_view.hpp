#pragma once

#include "harness/model/reading.hpp"

namespace assay {

/// The devices that CUDA shows this process. It costs a cuInit, and makes no context.
CudaView read_cuda_view();

}  // namespace assay
