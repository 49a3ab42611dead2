#pragma once

#include <deque>

#include "harness/workloads/bench.hpp"

namespace assay {

/// One of several GPUs in one process, with a buffer to send from and one to receive into.
struct Endpoint {
  Endpoint(Case& test, const Gpu& gpu, std::size_t bytes) : bench(test, gpu), source(bytes), target(bytes) {}

  /// Makes the GPU current.
  Bench& use() {
    bench.device.make_current();
    return bench;
  }

  Bench bench;
  DeviceBuffer source;
  DeviceBuffer target;
};

using Endpoints = std::deque<Endpoint>;

inline Endpoints open_endpoints(Case& test, std::span<const Gpu> gpus, std::size_t bytes) {
  Endpoints endpoints;
  for (const Gpu& gpu : gpus) {
    endpoints.emplace_back(test, gpu, bytes);
  }
  return endpoints;
}

/// Long enough for one thread to queue work on every GPU, so that all start together.
inline constexpr double kQueueAllSeconds = 1e-3;

}  // namespace assay
