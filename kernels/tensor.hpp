#pragma once

#include "kernels/basic.hpp"
#include "kernels/per_sm.hpp"
#include "kernels/precision.hpp"

// Tensor instructions on operands that stay on the chip. Every instruction multiplies 32 bytes of each row of A by
// 32 bytes of each column of B, so one layout serves all precisions: slices of 64 rows and 256 columns, 32 bytes each.
// A round starts from zero, goes through the slices kTensorSteps times in all, and folds every accumulator into the
// checksum.

namespace assay::kernels {

enum class TensorPath { mma, wgmma };
constexpr std::array<std::string_view, 2> enum_names(TensorPath) { return {"mma", "wgmma"}; }

inline constexpr std::uint32_t kTensorThreads = 256;
inline constexpr std::uint32_t kTensorSlices = 2;
inline constexpr std::uint32_t kTensorSteps = 128;
inline constexpr std::uint32_t kTensorRows = 64;
inline constexpr std::uint32_t kTensorLines = kTensorRows + 256;  ///< Rows of A, then columns of B.
inline constexpr std::uint32_t kTensorLineBytes = 32;
inline constexpr std::size_t kTensorOperandBytes = std::size_t{kTensorSlices} * kTensorLines * kTensorLineBytes;

/// How many columns of B a warp covers; it has 16 rows of A.
constexpr std::uint32_t tensor_columns(TensorPath path) { return path == TensorPath::wgmma ? 256 : 64; }

/// The CPU can check whole numbers exactly. `light` ones, from 0 to 3, draw the least power, which leaves the most for
/// other work under the cap. The other kinds have full mantissas, whose sums depend on how the hardware rounds, so
/// only other SMs can check them.
enum class TensorData { whole, light, small, large, subnormal };
constexpr bool is_exact(TensorData data) { return data == TensorData::whole || data == TensorData::light; }

struct TensorJob {
  TensorPath path;
  Precision precision;
  TensorData data;
  std::uint32_t seed;
  std::uint32_t rounds;
};

bool has_tensor_code(const CodeFeatures& code, TensorPath path, Precision precision);
/// Operations on one SM in one round.
double tensor_round_operations(TensorPath path, Precision precision);

std::vector<std::byte> tensor_operands(const TensorJob& job);
/// `operands` is a copy of tensor_operands in device memory.
void run_tensor(const SmLaunch& launch, const TensorJob& job, const std::byte* operands);
/// For exact data.
WarpChecksums expected_tensor(const TensorJob& job);

}  // namespace assay::kernels
