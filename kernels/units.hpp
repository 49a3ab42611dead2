#pragma once

#include <optional>
#include <string_view>

#include "kernels/basic.hpp"
#include "kernels/per_sm.hpp"

// Kernels that each exercise one kind of execution unit. The result of every operation goes into an integer checksum,
// and no result feeds the next operation, so rounding cannot make an error fade.

namespace assay::kernels {

enum class Unit { integer, fp16, fp32, fp64, special, convert, shuffle, atomic, async_copy, bulk_copy };
constexpr std::array<std::string_view, 10> enum_names(Unit) {
  return {"integer", "fp16", "fp32", "fp64", "special", "convert", "shuffle", "atomic", "async_copy", "bulk_copy"};
}

/// Two warps for each of an SM's four schedulers.
inline constexpr std::uint32_t kUnitThreads = 256;
inline constexpr std::uint32_t kUnitSourceVectors = 1 << 16;

struct UnitJob {
  Unit unit;
  std::uint32_t seed;
  std::uint32_t iterations;
};

/// Device memory for the units that need some.
struct UnitMemory {
  const std::byte* source;  ///< kUnitSourceVectors of random_pattern(0).
  std::uint32_t* cells;     ///< One for each thread on the GPU.
};

bool has_unit_code(const CodeFeatures& code, Unit unit);
/// Roughly how long an iteration takes, with plain arithmetic as 1.
std::uint32_t unit_cost(Unit unit);
void run_unit(const SmLaunch& launch, const UnitJob& job, const UnitMemory& memory);
/// Empty for the special functions, whose results are approximate.
WarpChecksums expected_unit(const UnitJob& job);

inline constexpr std::array<std::string_view, 7> kSpecialFunctions{"ex2", "lg2", "rcp", "rsqrt", "sqrt", "sin", "cos"};

/// Writes the results that go into the special functions' checksum: by iteration, lane and function.
void sample_special_functions(cudaStream_t stream, const UnitJob& job, float* results);

struct Inaccuracy {
  std::string_view function;
  float argument;
  float result;
  double exact;
};
/// The first result that is further from the CPU's than the PTX manual allows.
std::optional<Inaccuracy> first_inaccuracy(const UnitJob& job, const std::vector<float>& results);

}  // namespace assay::kernels
