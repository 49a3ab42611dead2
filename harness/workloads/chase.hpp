#pragma once

#include "harness/workloads/bench.hpp"
#include "kernels/chase.hpp"

namespace assay {

/// A pointer chase through a region, whose end the CPU checks. It goes on where it stopped, so it comes back to a
/// line only after all the others.
class Chase {
 public:
  /// Links the largest chain that fits. `what` names the memory.
  Chase(Bench& bench, Region region, std::string what);

  std::uint32_t nodes() const { return chain_.nodes; }
  /// Nanoseconds a load, over `hops` loads.
  double latency(std::uint32_t hops);

 private:
  Bench& bench_;
  std::string what_;
  kernels::Chain chain_;
  std::uint32_t position_ = 0;
  DeviceArray<kernels::ChaseResult> result_;
};

}  // namespace assay
