#pragma once

#include <memory>

#include "harness/cuda/errors.hpp"

namespace assay {

/// A unique_ptr deleter that calls a C function. Errors are dropped: by then the case has its result.
template <auto kRelease>
struct Releaser {
  void operator()(auto* handle) const { kRelease(handle); }
};

template <typename Handle, auto kRelease>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<kRelease>>;

/// Belongs to the device that is current when it is made, and does not wait for the default stream.
class Stream {
 public:
  enum class Priority { normal, high };
  explicit Stream(Priority priority = Priority::normal);

  operator cudaStream_t() const { return stream_.get(); }

  /// Also reports a launch that failed since the last check.
  void wait() const;
  /// What is queued next waits for what `other` has queued so far.
  void follow(const Stream& other) const;
  void copy(void* to, const void* from, std::size_t bytes) const;
  void set(void* to, int byte, std::size_t bytes) const;

 private:
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
};

/// The time that the GPU takes between two points of a stream.
class GpuTimer {
 public:
  GpuTimer();

  void start(cudaStream_t stream) const;
  void stop(cudaStream_t stream) const;
  bool stopped() const;
  /// Waits for the stop.
  double seconds() const;

 private:
  Owned<cudaEvent_t, cudaEventDestroy> start_;
  Owned<cudaEvent_t, cudaEventDestroy> stop_;
};

}  // namespace assay
