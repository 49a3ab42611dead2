#pragma once

#include "harness/cuda/device.hpp"
#include "harness/cuda/device_memory.hpp"
#include "kernels/product.hpp"

namespace assay {

/// Throws MissingLibrary.
void load_cublaslt();

/// The most that a library's matrix product can reach in the precision, or nothing when the GPU lacks it.
std::optional<double> gemm_peak(const Device& device, kernels::Precision precision);
/// Device memory that a Gemm takes.
std::uint64_t gemm_bytes(kernels::Precision precision, std::uint64_t size);

/// A square cuBLASLt product of whole-number operands, so that every element of it has one right value.
class Gemm {
 public:
  /// No word of a product is this: it is too large as an integer or a float, and too fine as the tail of a double.
  static constexpr kernels::Pattern kPoison{kernels::PatternKind::constant, 0x7F7F7F7F};

  /// The size is rounded up to a multiple of 16, which the narrow types need.
  Gemm(const Stream& stream, kernels::Precision precision, std::uint32_t size, std::uint32_t seed);
  ~Gemm();

  double operations() const { return 2.0 * size_ * size_ * size_; }
  Region product() const { return product_; }
  /// How many the library proposes. Its first is not always its fastest.
  std::size_t algorithms() const;

  /// These three queue their work.
  void poison() const;
  void multiply(std::size_t algorithm = 0) const;
  void verify(kernels::MismatchLog* log) const;

 private:
  struct Plan;
  Gemm(const Stream& stream, kernels::Precision precision, std::uint32_t size, const kernels::ProductData& data);

  const Stream& stream_;
  kernels::Precision precision_;
  std::uint32_t size_;
  DeviceBuffer a_;
  DeviceBuffer b_;
  DeviceBuffer product_;
  DeviceBuffer table_;
  DeviceBuffer workspace_;
  std::unique_ptr<Plan> plan_;
};

}  // namespace assay
