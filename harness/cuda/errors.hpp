#pragma once

#include <cuda_runtime_api.h>

#include "harness/check/case.hpp"

namespace assay {

/// What a CUDA error says about the GPU: a FAIL when it is evidence against the hardware, else an ERROR.
CaseStopped cuda_failure(cudaError_t error, std::string_view call);

inline void check_cuda(cudaError_t result, std::string_view call) {
  if (result != cudaSuccess) {
    throw cuda_failure(result, call);
  }
}

/// For a call whose failure is an answer and no fault: forgets the error, so that no later check reports it.
inline bool succeeded(cudaError_t result) {
  if (result != cudaSuccess) {
    cudaGetLastError();
  }
  return result == cudaSuccess;
}

}  // namespace assay

#define ASSAY_CUDA(function, ...) ::assay::check_cuda(function(__VA_ARGS__), #function)
