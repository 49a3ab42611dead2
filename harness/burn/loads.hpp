#pragma once

#include "harness/burn/burn.hpp"
#include "harness/cuda/host_memory.hpp"
#include "harness/workloads/bench.hpp"
#include "harness/workloads/sm_work.hpp"

namespace assay {

/// A stream that is kept busy with launches of a few milliseconds, each verified as it ends.
class Load {
 public:
  /// Launches in flight. Enough that a pause of the host does not leave the GPU idle.
  static constexpr std::size_t kDepth = 4;

  virtual ~Load() = default;

  /// The name of the rate that its work counts towards; empty when it is only there for heat.
  const std::string& rate() const { return rate_; }

  /// Runs and verifies one launch that counts for nothing: the first loads the kernels, which waits for all other work.
  void warm_up();
  /// Verifies the launches that have ended, returns their work, and queues as many new ones.
  Rig::Work top_up();
  /// Waits for those in flight, and verifies them.
  void drain();

 protected:
  Load(Bench& bench, std::string rate, std::size_t result_bytes, Stream::Priority priority);

  /// Queues one launch between the timer's start and stop, and a copy of its verdict into `result`. Returns its work.
  virtual double queue(const GpuTimer& timer, std::byte* result) = 0;
  /// Throws CaseStopped when the result shows a wrong answer.
  virtual void check(const std::byte* result) = 0;

  Bench& bench_;
  const Stream stream_;

 private:
  struct Slot {
    GpuTimer timer;
    GpuTimer verdict;  ///< Stops when the result is on the host.
    double amount = 0;
  };
  void launch();
  Rig::Work retire();
  std::byte* result_of(std::uint64_t launch) const { return results_.data() + launch % kDepth * result_bytes_; }

  std::string rate_;
  std::size_t result_bytes_;
  HostBuffer results_;
  std::array<Slot, kDepth> slots_;
  std::uint64_t queued_ = 0;
  std::uint64_t retired_ = 0;
};

using LoadPointer = std::unique_ptr<Load>;

/// How long a launch of per-SM work should take.
inline constexpr double kLaunchSeconds = 0.02;

LoadPointer sm_load(Bench& bench, std::string rate, SmWork work);
LoadPointer gemm_load(Bench& bench, std::string rate, kernels::Precision precision);
/// Verifies and rewrites all the memory that is free when it is made.
LoadPointer memory_load(Bench& bench);
/// Sends fresh data to the host and back.
LoadPointer host_link_load(Bench& bench);

/// Memory of another GPU that this one can read, and what it holds.
struct PeerMemory {
  std::string pci;
  Region region;
  Pattern pattern;
};
LoadPointer peer_load(Bench& bench, std::vector<PeerMemory> peers);

}  // namespace assay
