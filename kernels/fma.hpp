#pragma once

#include "kernels/per_sm.hpp"
#include "kernels/precision.hpp"

namespace assay::kernels {

/// Register-only multiply-add chains in fp16, fp32 or fp64.
struct FmaJob {
  Precision precision;
  std::uint32_t seed;
  std::uint32_t rounds;
};

/// Floating-point operations on one SM in one round.
double fma_round_operations(Precision precision);
void run_fma(const SmLaunch& launch, const FmaJob& job);
WarpChecksums expected_fma(const FmaJob& job);

}  // namespace assay::kernels
