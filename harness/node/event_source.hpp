#pragma once

#include <memory>

#include "harness/node/kmsg.hpp"

namespace assay {

/// The events on some GPUs from now on: the kernel log's, and NVML's Xids, which need no privilege.
class EventSource {
 public:
  /// Leaves out the GPUs that did not answer, since a call on a hung GPU would not return.
  explicit EventSource(const std::vector<GpuReading>& gpus);
  ~EventSource();

  KernelLog& log() { return log_; }
  std::vector<Event> poll();

 private:
  struct DriverEvents;
  KernelLog log_;
  std::unique_ptr<DriverEvents> driver_;
};

}  // namespace assay
