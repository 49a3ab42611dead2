#include "harness/cuda/stream.hpp"

namespace assay {
namespace {

void check_launches() { check_cuda(cudaGetLastError(), "a kernel launch"); }

cudaEvent_t new_event() {
  cudaEvent_t event = nullptr;
  ASSAY_CUDA(cudaEventCreate, &event);
  return event;
}

}  // namespace

Stream::Stream(Priority priority) {
  cudaStream_t stream = nullptr;
  ASSAY_CUDA(cudaStreamCreateWithPriority, &stream, cudaStreamNonBlocking, priority == Priority::high ? -1 : 0);
  stream_.reset(stream);
}

void Stream::wait() const {
  check_launches();
  ASSAY_CUDA(cudaStreamSynchronize, *this);
}

void Stream::follow(const Stream& other) const {
  const Owned<cudaEvent_t, cudaEventDestroy> reached(new_event());
  ASSAY_CUDA(cudaEventRecord, reached.get(), other);
  ASSAY_CUDA(cudaStreamWaitEvent, *this, reached.get(), 0);
}

void Stream::copy(void* to, const void* from, std::size_t bytes) const {
  ASSAY_CUDA(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, *this);
}

void Stream::set(void* to, int byte, std::size_t bytes) const { ASSAY_CUDA(cudaMemsetAsync, to, byte, bytes, *this); }

GpuTimer::GpuTimer() : start_(new_event()), stop_(new_event()) {}

void GpuTimer::start(cudaStream_t stream) const { ASSAY_CUDA(cudaEventRecord, start_.get(), stream); }

void GpuTimer::stop(cudaStream_t stream) const {
  ASSAY_CUDA(cudaEventRecord, stop_.get(), stream);
  check_launches();
}

bool GpuTimer::stopped() const {
  const cudaError_t state = cudaEventQuery(stop_.get());
  return succeeded(state) || state != cudaErrorNotReady;  // `seconds` reports any other error
}

double GpuTimer::seconds() const {
  ASSAY_CUDA(cudaEventSynchronize, stop_.get());
  float milliseconds = 0;
  ASSAY_CUDA(cudaEventElapsedTime, &milliseconds, start_.get(), stop_.get());
  return milliseconds / 1e3;
}

}  // namespace assay
