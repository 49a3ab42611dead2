#include "harness/cuda/errors.hpp"

#include <fmt/core.h>

namespace assay {

CaseStopped cuda_failure(cudaError_t error, std::string_view call) {
  cudaGetLastError();
  const auto stop = [&](Verdict verdict, Action action, const char* code, std::string_view cause) {
    const std::string message =
        fmt::format("{}: {} returned {} ({})", cause, call, cudaGetErrorName(error), cudaGetErrorString(error));
    return CaseStopped({.verdict = verdict, .action = action, .code = code, .message = message}, true);
  };
  switch (error) {
    case cudaErrorECCUncorrectable:
    case cudaErrorNvlinkUncorrectable:
      return stop(Verdict::fail, Action::reset, "cuda-fault", "uncorrectable error");
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorHardwareStackError:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
      return stop(Verdict::fail, Action::reset, "cuda-fault", "a kernel faulted, cause unconfirmed");
    case cudaErrorDevicesUnavailable:
      return stop(Verdict::error, Action::fix_environment, "busy", "busy, or its compute mode admits no new process");
    case cudaErrorMemoryAllocation:
      return stop(Verdict::error, Action::fix_environment, "no-memory", "too little free memory");
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
      return stop(Verdict::error, Action::fix_environment, "no-kernel", "this build has no code for the GPU");
    case cudaErrorInsufficientDriver:
      return stop(Verdict::error, Action::fix_environment, "cuda",
                  fmt::format("this build needs a driver for CUDA {}", CUDART_VERSION / 1000));
    default:
      return stop(Verdict::error, Action::fix_environment, "cuda", "CUDA failed");
  }
}

}  // namespace assay
