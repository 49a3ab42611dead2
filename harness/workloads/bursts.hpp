#pragma once

#include "harness/workloads/bench.hpp"
#include "harness/workloads/sm_speeds.hpp"
#include "harness/workloads/sm_work.hpp"

namespace assay {

/// Times per-SM work in short bursts with idle gaps, which keeps it short of the power cap.
class Bursts {
 public:
  Bursts(Bench& bench, const Sampling& sampling, double gap_seconds)
      : bench_(bench), sampling_(sampling), gap_seconds_(gap_seconds), results_(bench.device) {}

  /// Tera-operations a second for each burst. Every burst is verified.
  std::vector<double> rates(const SmWork& work);
  /// Of all the work so far.
  const SmSpeeds& speeds() const { return speeds_; }

 private:
  Bench& bench_;
  Sampling sampling_;
  double gap_seconds_;
  SmResults results_;
  SmSpeeds speeds_;
};

}  // namespace assay
