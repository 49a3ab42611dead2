#pragma once

#include "harness/workloads/bench.hpp"

namespace assay {

/// In the order in which they run. A test starts with random data in memory.
enum class MemoryPatterns {
  random,
  walking_address,
  own_address,
  zeros_and_ones,
  eight_bit,
  random_words,
  shifted,
  block_move,
  modulo,
  stress
};
constexpr std::array<std::string_view, 10> enum_names(MemoryPatterns) {
  return {"random",       "walking_address", "own_address", "zeros_and_ones", "eight_bit",
          "random_words", "shifted",         "block_move",  "modulo",         "stress"};
}

inline constexpr const char* kHighBitFlip = "bit-flip-above-4gib";
inline constexpr const char* kStuckBit = "stuck-bit";
inline constexpr const char* kAlias = "alias";

/// Runs patterns through memory. Each pass verifies the last pattern as it writes the next.
class MemoryTest {
 public:
  MemoryTest(Bench& bench, const AllFreeMemory& memory);

  void run(MemoryPatterns patterns);
  /// Leaves random data, and then its inverse, alone for that long.
  void retain(double seconds);
  /// Verifies the last pattern.
  void finish();

  /// GB/s, read plus written, of each pass that did both over all the memory.
  const std::vector<double>& rates() const { return rates_; }
  std::uint64_t mismatches() const { return mismatches_; }

 private:
  /// A cell that `prove` has broken.
  struct BrokenCell {
    std::byte* byte;
    const std::byte* alias_of = nullptr;  ///< Every write to that word lands here too.
    std::uint8_t stuck_mask = 0;
    std::uint8_t stuck_value = 0;
  };

  void pass(const Pattern& next, kernels::PassOptions options = {});
  /// Writes the pattern downwards and its inverse upwards.
  void invert(const Pattern& pattern);
  void move_blocks(bool upwards);
  void report_mismatches();
  void choose_broken_cell();
  void inject();

  Bench& bench_;
  const AllFreeMemory& memory_;
  Pattern held_;
  std::string_view held_by_ = "random";  ///< The patterns that `held_` belongs to.
  std::string_view running_;
  std::vector<double> rates_;
  std::uint64_t mismatches_ = 0;
  std::size_t findings_ = 0;
  std::optional<BrokenCell> broken_;
};

}  // namespace assay
