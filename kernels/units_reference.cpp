#include <algorithm>
#include <utility>

#include "kernels/pattern.hpp"
#include "kernels/unit_steps.hpp"

namespace assay::kernels {
namespace {

struct AtomicStep {
  template <typename Emit>
  void operator()(Draws draws, Emit& emit) const {
    for (int space = 0; space < 2; ++space) {
      std::uint32_t cell = draws[0];
      emit(std::exchange(cell, cell + draws[1]));
      emit(std::exchange(cell, cell ^ draws[2]));
      emit(std::exchange(cell, std::max(cell, draws[3])));
      emit(std::exchange(cell, cell == draws[3] ? draws[4] : cell));
      emit(cell);
    }
    emit(kWarpSize * draws.of_lane(0)[0] + kWarpSize * (kWarpSize - 1) / 2);
  }
};

struct CopyStep {
  template <typename Emit>
  void operator()(Draws draws, Emit& emit) const {
    for (const std::uint32_t word :
         as<std::array<std::uint32_t, 4>>(random_vector(0, copy_source_index(draws) + draws.lane))) {
      emit(word);
    }
  }
};

struct SpecialFunction {
  double (*exact)(double);
  double relative_error;
  double absolute_error;
};

// Two units in the last place are at most 2^-22 of a value. The bounds count from the correctly rounded result, so
// each has half a unit more.
constexpr double kUnit = 0x1p-23;
const std::array<SpecialFunction, kSpecialFunctions.size()> kReferences{{
    {[](double x) { return std::exp2(x); }, 2.5 * kUnit, 0},
    {[](double x) { return std::log2(x); }, 2.5 * kUnit, 0},
    {[](double x) { return 1 / x; }, 1.5 * kUnit, 0},
    {[](double x) { return 1 / std::sqrt(x); }, 2.5 * kUnit, 0},
    {[](double x) { return std::sqrt(x); }, 1.5 * kUnit, 0},
    {[](double x) { return std::sin(x); }, 0, std::exp2(-20.5)},
    {[](double x) { return std::cos(x); }, 0, std::exp2(-20.5)},
}};

}  // namespace

bool has_unit_code(const CodeFeatures& code, Unit unit) {
  return code.architecture >= (unit == Unit::bulk_copy ? 90 : unit == Unit::async_copy ? 80 : 0);
}

std::uint32_t unit_cost(Unit unit) {
  constexpr std::array<std::uint32_t, enum_names(Unit{}).size()> kCosts{1, 1, 2, 4, 1, 2, 1, 16, 4, 8};
  return kCosts.at(static_cast<std::size_t>(unit));
}

WarpChecksums expected_unit(const UnitJob& job) {
  WarpChecksums expected;
  const auto replay = [&](auto step) {
    expected = warp_checksums(1, [&](std::uint32_t lane) { return unit_checksum(job, lane, step, NoProbe{}); });
  };
  if (job.unit == Unit::atomic) {
    replay(AtomicStep{});
  } else if (job.unit == Unit::async_copy || job.unit == Unit::bulk_copy) {
    replay(CopyStep{});
  } else {
    with_portable_step(job.unit, replay);
  }
  return expected;
}

std::optional<Inaccuracy> first_inaccuracy(const UnitJob& job, const std::vector<float>& results) {
  for (std::size_t index = 0; index < results.size(); ++index) {
    const std::size_t function = index % kReferences.size();
    const auto thread = static_cast<std::uint32_t>(index / kReferences.size());
    const float argument = special_argument(function, {job.seed, thread / kWarpSize, thread % kWarpSize});
    const SpecialFunction& reference = kReferences[function];
    const double exact = reference.exact(argument);
    if (!(std::abs(results[index] - exact) <= reference.relative_error * std::abs(exact) + reference.absolute_error)) {
      return Inaccuracy{kSpecialFunctions[function], argument, results[index], exact};
    }
  }
  return std::nullopt;
}

}  // namespace assay::kernels
