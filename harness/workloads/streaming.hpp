#pragma once

#include "harness/workloads/bench.hpp"
#include "kernels/read_sum.hpp"

// Verified streams through device memory. Rates are GB/s of bytes read plus bytes written.

namespace assay {

/// The size that a `bytes` parameter asks for: as given, or for 0 `usual` but no more than 1/`parts` of free memory.
std::size_t buffer_bytes(std::uint64_t asked, std::size_t usual, std::size_t parts);

/// A buffer of seeded random data that is summed on the GPU, with the sum held against the CPU's.
class SummedBuffer {
 public:
  SummedBuffer(Bench& bench, Region region);

  /// The operands to sum, with their sum on the CPU.
  struct Range {
    std::size_t operand_bytes;
    std::uint64_t first;
    std::uint64_t count;
    std::uint64_t sum;
  };
  Range range(std::size_t operand_bytes, std::uint64_t first, std::uint64_t count) const;
  /// All of the buffer, in 16-byte operands.
  Range whole() const { return range(kernels::kVectorBytes, 0, region_.bytes / kernels::kVectorBytes); }

  /// One timed read each.
  double read_rate(const Range& operands, kernels::ReadShape shape = {});
  double reread_rate(const Range& operands, unsigned repeats);

 private:
  template <typename Read>
  double rate(const Range& operands, unsigned repeats, const Read& read);

  Bench& bench_;
  Region region_;
  Pattern pattern_;
  DeviceArray<unsigned long long> sum_;
};

/// One timed and verified write of `expected` into `output` by whatever `work` queues, which moves `traffic` bytes.
template <typename Work>
double stream_rate(Bench& bench, std::string_view what, Region output, const Pattern& expected, std::size_t traffic,
                   const Work& work) {
  bench.poison(output, expected);
  const double seconds = bench.time(work);
  bench.expect(output, expected, what);
  return gigabytes_per_second(traffic, seconds);
}

}  // namespace assay
