#pragma once

#include <future>

#include "harness/model/reading.hpp"

namespace assay {

/// Asks in the background which devices CUDA shows this process. That costs a cuInit, and makes no context.
class PendingCudaView {
 public:
  PendingCudaView();

  /// Gives up after `driver_patience`.
  CudaView get() const;

 private:
  std::shared_future<CudaView> view_;
};

}  // namespace assay
