#include "kernels/fma_chains.hpp"

namespace assay::kernels {

double fma_round_operations(Precision precision) {
  const int values = with_format(precision, []<typename Format>(Format) { return Format::kValues; });
  return 2.0 * values * kFmaRound * kFmaThreads;
}

WarpChecksums expected_fma(const FmaJob& job) {
  std::array<std::uint32_t, kFmaVariants> variants{};
  for (std::uint32_t variant = 0; variant < kFmaVariants; ++variant) {
    variants[variant] = with_format(
        job.precision, [&]<typename Format>(Format) { return fma_checksum<Format>(job, variant, NoProbe{}); });
  }
  return warp_checksums(1, [&](std::uint32_t thread) { return variants[thread % kFmaVariants]; });
}

}  // namespace assay::kernels
