#pragma once

#include "harness/burn/loads.hpp"

namespace assay {

enum class TensorSource { automatic, own, cublaslt };
constexpr std::array<std::string_view, 3> enum_names(TensorSource) { return {"auto", "own", "cublaslt"}; }

/// The burn's loads on a real GPU.
class GpuRig final : public Rig {
 public:
  GpuRig(Bench& bench, TensorSource source, std::vector<PeerMemory> peers);

  Step run(Phase phase, double seconds) override;
  void rest(double seconds) override;
  std::optional<double> peak(std::string_view rate) const override;

 private:
  void enter(Phase phase);
  LoadPointer tensor_load(std::string rate, kernels::TensorData data = kernels::TensorData::whole);

  Bench& bench_;
  kernels::Precision precision_;
  bool use_library_;
  std::vector<PeerMemory> peers_;
  std::optional<Phase> phase_;
  std::vector<LoadPointer> loads_;
};

}  // namespace assay
