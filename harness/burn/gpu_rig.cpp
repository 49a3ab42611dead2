#include "harness/burn/gpu_rig.hpp"

#include <algorithm>

#include "harness/burn/churn.hpp"
#include "harness/cuda/peaks.hpp"

namespace assay {
namespace {

using kernels::Precision;

/// Our kernels have no code for Volta's tensor cores, nor for the instruction that fills those of compute
/// capability 10.
bool own_kernel_fills(const Device& device, Precision precision) {
  const bool needs_newer_instruction = device.architecture >= 100 && device.architecture < 120;
  return can_run_tensor(device, kernels::TensorPath::mma, precision) && !needs_newer_instruction;
}

}  // namespace

GpuRig::GpuRig(Bench& bench, TensorSource source, std::vector<PeerMemory> peers)
    : bench_(bench),
      precision_(tensor_peak(bench.device, Precision::bf16) ? Precision::bf16 : Precision::fp16),
      use_library_(source == TensorSource::automatic ? !own_kernel_fills(bench.device, precision_)
                                                     : source == TensorSource::cublaslt),
      peers_(std::move(peers)) {
  if (!use_library_ && !can_run_tensor(bench.device, kernels::TensorPath::mma, precision_)) {
    throw cuda_failure(cudaErrorNoKernelImageForDevice, "the tensor kernel");
  }
}

LoadPointer GpuRig::tensor_load(std::string rate, kernels::TensorData data) {
  if (use_library_) {
    return gemm_load(bench_, std::move(rate), precision_);
  }
  const Device& device = bench_.device;
  return sm_load(
      bench_, std::move(rate),
      tensor_work(device, best_tensor_path(device, precision_), precision_, bench_.fresh_seed(), kLaunchSeconds, data));
}

void GpuRig::enter(Phase phase) {
  rest(0);
  phase_ = phase;
  const auto add = [&](LoadPointer load) {
    load->warm_up();
    loads_.push_back(std::move(load));
  };
  const auto fma_load = [&](Precision precision) {
    return sm_load(bench_, std::string(name_of(precision)),
                   fma_work(bench_.device, precision, bench_.fresh_seed(), kLaunchSeconds));
  };
  switch (phase) {
    case Phase::mixed:
      add(tensor_load("tensor", kernels::TensorData::light));
      add(memory_load(bench_));
      break;
    case Phase::fp32:
      add(fma_load(Precision::fp32));
      break;
    case Phase::fp64:
      add(fma_load(Precision::fp64));
      break;
    case Phase::host_link:
      add(tensor_load("tensor_alone"));
      add(host_link_load(bench_));
      break;
    case Phase::peer_links:
      add(tensor_load({}));
      add(peer_load(bench_, peers_));
      break;
    case Phase::churn:
      break;
  }
}

Rig::Step GpuRig::run(Phase phase, double seconds) {
  constexpr double kPollSeconds = 500e-6;
  if (phase_ != phase) {
    enter(phase);
  }
  const Stopwatch clock;
  Step step;
  if (phase == Phase::churn) {
    churn_once(bench_);
  }
  // Every load must end a launch before the step does, so a GPU that hangs shows as a stall.
  for (std::vector<bool> ended(loads_.size()); !loads_.empty(); sleep_seconds(kPollSeconds)) {
    for (std::size_t index = 0; index < loads_.size(); ++index) {
      Load& load = *loads_[index];
      const Work done = load.top_up();
      ended[index] = ended[index] || done.seconds > 0;
      if (done.seconds > 0 && !load.rate().empty()) {
        step.work[load.rate()] += done;
      }
    }
    if (clock.seconds() >= seconds && std::ranges::count(ended, false) == 0) {
      break;
    }
  }
  step.seconds = clock.seconds();
  return step;
}

void GpuRig::rest(double seconds) {
  for (const LoadPointer& load : loads_) {
    load->drain();
  }
  loads_.clear();
  phase_.reset();
  sleep_seconds(seconds);
}

std::optional<double> GpuRig::peak(std::string_view rate) const {
  if (rate.starts_with("tensor")) {
    return tensor_peak(bench_.device, precision_);
  }
  if (const auto precision = enum_named<Precision>(rate)) {
    return fma_peak(bench_.device, *precision);
  }
  return rate == "memory" ? std::optional(memory_peak(bench_.device)) : std::nullopt;
}

}  // namespace assay
