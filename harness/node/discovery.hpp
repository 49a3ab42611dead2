#pragma once

#include "harness/model/reading.hpp"

namespace assay {

struct Discovery {
  /// The GPUs that can be tested, narrowed and ordered as CUDA_VISIBLE_DEVICES says.
  std::vector<Gpu> gpus;
  int gpus_on_bus = 0;
  /// Why `gpus` is not the whole node.
  std::vector<std::string> partial;
  /// Why there is no GPU to test; set exactly when `gpus` is empty.
  std::optional<Finding> problem;
  /// The gravest finding on a GPU that is too broken to be among `gpus`.
  std::optional<Finding> broken;
  ASSAY_FIELDS(gpus, gpus_on_bus, partial, problem, broken)
};

/// Asks NVML and sysfs; makes no CUDA context.
Discovery discover_gpus();

}  // namespace assay
