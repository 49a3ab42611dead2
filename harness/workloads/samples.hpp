#pragma once

#include <vector>

#include "harness/support/clock.hpp"

namespace assay {

/// When to stop sampling.
struct Sampling {
  std::size_t at_least = 5;
  double cap_seconds = 0.1;  ///< Stop trying for a steady median after this long.
  double steady = 0.002;     ///< The median's standard error, as a share of it, that counts as steady.
  double for_seconds = 0;    ///< Go on at least this long, so that GPUs that started together overlap.
  std::size_t warm_ups = 1;
};

/// Collects samples until their median is steady. Past the warm-up it drops none, however slow.
class Samples {
 public:
  explicit Samples(const Sampling& sampling) : sampling_(sampling) {}

  bool wanted() const;
  void add(double value);
  const std::vector<double>& values() const { return values_; }

 private:
  Sampling sampling_;
  Stopwatch clock_;
  std::size_t warm_ups_done_ = 0;
  std::vector<double> values_;
};

template <typename Take>
std::vector<double> sample(const Sampling& sampling, const Take& take) {
  Samples samples(sampling);
  while (samples.wanted()) {
    samples.add(take());
  }
  return samples.values();
}

inline double gigabytes_per_second(std::size_t bytes, double seconds) {
  return static_cast<double>(bytes) / seconds / 1e9;
}

}  // namespace assay
