#pragma once

#include "harness/workloads/bench.hpp"

namespace assay {

/// An empty kernel leaves no trace. Launched the same way, a counting kernel proves that each launch runs once.
class LaunchCounter {
 public:
  /// `how` names the way of launching, and is the location of a finding.
  LaunchCounter(Bench& bench, std::string how);

  void launch(cudaStream_t stream) const;
  /// Ends the case with a FAIL unless the GPU has run that many launches.
  void expect(std::uint64_t launches) const;

 private:
  Bench& bench_;
  std::string how_;
  DeviceArray<std::uint32_t> count_;
};

}  // namespace assay
