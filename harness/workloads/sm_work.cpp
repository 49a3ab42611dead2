#include "harness/workloads/sm_work.hpp"

#include <fmt/core.h>

#include "harness/cuda/peaks.hpp"
#include "harness/workloads/mismatches.hpp"
#include "kernels/fma.hpp"

namespace assay {
namespace {

using kernels::Precision;
using kernels::SmLaunch;
using kernels::TensorPath;

std::uint32_t rounds_for(const Device& device, double teraflops, double seconds, double round_operations) {
  return static_cast<std::uint32_t>(std::max(1.0, seconds * teraflops * 1e12 / device.sm_count / round_operations));
}

}  // namespace

std::shared_future<kernels::WarpChecksums> by_vote() {
  return std::async(std::launch::deferred, [] { return kernels::WarpChecksums{}; });
}

SmWork fma_work(const Device& device, Precision precision, std::uint32_t seed, double seconds) {
  const double each_round = kernels::fma_round_operations(precision);
  const kernels::FmaJob job{precision, seed, rounds_for(device, fma_peak(device, precision), seconds, each_round)};
  return {.unit = std::string(name_of(precision)),
          .seed = seed,
          .operations = each_round * job.rounds,
          .launch = [job](const SmLaunch& launch) { kernels::run_fma(launch, job); },
          .expected = in_background([job] { return kernels::expected_fma(job); })};
}

SmWork tensor_work(const Device& device, TensorPath path, Precision precision, std::uint32_t seed, double seconds,
                   kernels::TensorData data) {
  const double each_round = kernels::tensor_round_operations(path, precision);
  const kernels::TensorJob job{path, precision, data, seed,
                               rounds_for(device, tensor_peak(device, precision).value(), seconds, each_round)};
  const auto operands = std::make_shared<DeviceBuffer>(kernels::tensor_operands(job));
  return {.unit = tensor_unit_name(path, precision),
          .seed = seed,
          .operations = each_round * job.rounds,
          .launch = [job, operands](const SmLaunch& launch) { kernels::run_tensor(launch, job, operands->data()); },
          .expected = is_exact(data) ? in_background([job] { return kernels::expected_tensor(job); }) : by_vote()};
}

std::string tensor_unit_name(TensorPath path, Precision precision) {
  return fmt::format("{}_{}", name_of(path), name_of(precision));
}

bool can_run_tensor(const Device& device, TensorPath path, Precision precision) {
  return tensor_peak(device, precision) && kernels::has_tensor_code(device.code, path, precision);
}

TensorPath best_tensor_path(const Device& device, Precision precision) {
  return can_run_tensor(device, TensorPath::wgmma, precision) ? TensorPath::wgmma : TensorPath::mma;
}

void SmResults::launch(const Stream& stream, const SmWork& work, const kernels::SmFault& fault) const {
  const std::size_t shared_bytes =
      work.all_shared_memory ? device_.shared_bytes_per_block : device_.shared_bytes_per_sm / 2 + 1024;
  work.launch({stream, device_.sm_count, shared_bytes, results_.get(), fault});
}

void expect_right_sms(std::span<const kernels::SmResult> results, const SmWork& work) {
  std::vector<Finding> wrong = wrong_sms(results, work.expected.get(), work.unit, work.seed);
  if (wrong.size() > 1) {
    wrong.front().message += fmt::format("; {} of {} SMs are wrong", wrong.size(), results.size());
  }
  if (!wrong.empty()) {
    throw CaseStopped(wrong.front());
  }
}

}  // namespace assay
