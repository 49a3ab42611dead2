#pragma once

#include <future>

#include "harness/model/reading.hpp"

namespace assay {

/// What one GPU showed while it was sampled.
struct Sampled {
  Slowdowns slowdowns;
  std::optional<Sample> loaded;  ///< The last sample whose power was no less than the mean so far.
  double mean_power_w = 0;
  std::optional<Usage> crowded;  ///< The reading with the most processes.
};

/// Samples some GPUs in the background, in flat memory, from its construction until `stop`.
class Sampler {
 public:
  explicit Sampler(std::vector<Gpu> gpus);
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  ~Sampler();

  /// One entry for each GPU. Call it once.
  std::vector<Sampled> stop();

 private:
  std::promise<void> stop_;
  std::future<std::vector<Sampled>> result_;
};

}  // namespace assay
