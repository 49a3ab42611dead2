#pragma once

#include <random>

#include "harness/check/case.hpp"
#include "kernels/memory.hpp"
#include "kernels/per_sm.hpp"

namespace assay {

/// The kinds of fault that several checks share.
namespace fault {
inline constexpr const char* kBitFlip = "bit-flip";
inline constexpr const char* kCorruptTransfer = "corrupt-transfer";
inline constexpr const char* kUnwritten = "unwritten";
inline constexpr const char* kNan = "nan";
inline constexpr const char* kSlowSm = "slow-sm";
inline constexpr const char* kLostLaunch = "lost-launch";
/// A flipped lowest bit in one operation of the unit.
inline std::string flip_in(std::string_view unit) { return "flip-" + std::string(unit); }
}  // namespace fault

/// How findings and planted faults name a place, so that the two can be compared.
std::string offset_location(std::uint64_t offset);
std::string sm_location(std::uint32_t sm, std::string_view unit = {});

/// Plants the one fault of a case that `prove` runs, at a place chosen by its seed. In any other case it does nothing.
class Injector {
 public:
  explicit Injector(Case& test) : test_(test), random_(test.injection ? test.injection->seed : 0) {}

  /// Holds the fault back until a seeded number of the case's next `metrics` metrics have been measured.
  void spread_over(std::size_t metrics) { wait_for_ = test_.record.measurements.size() + pick(metrics); }
  /// Whether a fault of this kind should be planted now. Stays true until `planted` is called.
  bool due(std::string_view kind) const;
  /// At the end of a case: whether it has a fault that found no place on this GPU.
  bool missed_its_chance() const { return test_.injection && test_.record.planted.empty(); }
  void planted(std::string location) { test_.record.planted = std::move(location); }
  /// From 0 to count - 1.
  std::uint64_t pick(std::uint64_t count) { return random_() % count; }

  /// For memory that should now hold `expected`: a flipped bit, a NaN, or a vector that still holds its poison.
  void strike(cudaStream_t stream, kernels::Region region, std::optional<kernels::Pattern> expected = {});
  /// Flips one bit of the region, whatever the case's kind of fault.
  void flip_bit(cudaStream_t stream, kernels::Region region);
  /// For a rate kernel, where a flip comes early: what its launches should do wrong.
  kernels::SmFault rate_fault(unsigned sm_count, std::string_view unit);
  /// A flip at any iteration, when the case's kind is flip_in(target).
  kernels::SmFault unit_fault(unsigned sm_count, std::string_view target, std::string_view unit);

 private:
  kernels::SmFault plant(kernels::SmFault::Kind kind, unsigned sm_count, std::string_view unit,
                         std::uint64_t iterations);

  Case& test_;
  std::mt19937_64 random_;
  std::size_t wait_for_ = 0;
};

}  // namespace assay
