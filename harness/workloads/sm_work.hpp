#pragma once

#include <functional>
#include <future>

#include "harness/cuda/device.hpp"
#include "harness/cuda/device_memory.hpp"
#include "kernels/tensor.hpp"

namespace assay {

/// A per-SM kernel with its inputs and its right answer.
struct SmWork {
  std::string unit;
  std::uint32_t seed = 0;
  double operations = 0;  ///< On each SM in each launch.
  std::function<void(const kernels::SmLaunch&)> launch;
  /// Worked out on another thread while the GPU runs. Empty checksums mean that the SMs vote.
  std::shared_future<kernels::WarpChecksums> expected;
  bool all_shared_memory = false;
};

template <typename Compute>
std::shared_future<kernels::WarpChecksums> in_background(Compute compute) {
  return std::async(std::launch::async, std::move(compute));
}
std::shared_future<kernels::WarpChecksums> by_vote();

/// Work that takes about `seconds` at the device's peak.
SmWork fma_work(const Device& device, kernels::Precision precision, std::uint32_t seed, double seconds);
SmWork tensor_work(const Device& device, kernels::TensorPath path, kernels::Precision precision, std::uint32_t seed,
                   double seconds, kernels::TensorData data = kernels::TensorData::whole);

std::string tensor_unit_name(kernels::TensorPath path, kernels::Precision precision);
bool can_run_tensor(const Device& device, kernels::TensorPath path, kernels::Precision precision);
/// The faster of the paths that can run the precision.
kernels::TensorPath best_tensor_path(const Device& device, kernels::Precision precision);

/// Where the results of one launch go.
class SmResults {
 public:
  explicit SmResults(const Device& device) : device_(device), results_(device.sm_count) {}

  const DeviceArray<kernels::SmResult>& array() const { return results_; }
  /// Poison the array first.
  void launch(const Stream& stream, const SmWork& work, const kernels::SmFault& fault) const;

 private:
  const Device& device_;
  DeviceArray<kernels::SmResult> results_;
};

/// Ends the case with a FAIL that names the first wrong SM, if there is one.
void expect_right_sms(std::span<const kernels::SmResult> results, const SmWork& work);

}  // namespace assay
