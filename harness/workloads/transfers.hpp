#pragma once

#include "harness/cuda/host_memory.hpp"
#include "harness/workloads/bench.hpp"

namespace assay {

/// What moves the bytes: cudaMemcpyAsync, or a kernel through the host buffer's device pointer.
enum class Mover { copy, kernel };

struct TransferRates {
  std::vector<double> to_device;
  std::vector<double> to_host;
};

/// Times copies over the host link, in GB/s. Each sample sends fresh data to the host and brings it back, so one
/// comparison on the GPU verifies both timed copies and no byte crosses the link untimed.
class Transfers {
 public:
  Transfers(Bench& bench, std::size_t capacity) : bench_(bench), out_(capacity), back_(capacity) {}

  TransferRates rates(const HostBuffer& host, std::size_t bytes, Mover mover, const Sampling& sampling);
  /// Both directions at once, half of `bytes` each way: the sum of their rates while the other is busy too.
  std::vector<double> two_way_rates(const HostBuffer& host, std::size_t bytes, const Sampling& sampling);
  /// Between two device buffers, counting bytes read and written.
  std::vector<double> device_rates(std::size_t bytes, const Sampling& sampling);

  /// Wakes the link, lets it settle and reads it under traffic, for the health rules. Returns its peak each way.
  std::optional<double> warm_up(const HostBuffer& pinned, std::size_t bytes);

 private:
  double move(const HostBuffer& host, std::byte* to, const std::byte* from, std::size_t bytes, Mover mover);

  Bench& bench_;
  DeviceBuffer out_;
  DeviceBuffer back_;
};

/// Microseconds for each one-byte copy, from the call until the wait returns. Every byte is verified.
struct CopyLatencies {
  std::vector<double> to_device;
  std::vector<double> to_host;
};
CopyLatencies copy_latencies(Bench& bench, HostKind kind, const Sampling& sampling);

/// Microseconds for each of `trips` one-byte round trips that are queued together and waited for once.
double queued_round_trip(Bench& bench, const HostBuffer& pinned, const DeviceBuffer& cell, std::size_t trips);

}  // namespace assay
