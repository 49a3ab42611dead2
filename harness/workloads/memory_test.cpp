#include "harness/workloads/memory_test.hpp"

#include <fmt/core.h>

#include <bit>

#include "harness/workloads/mismatches.hpp"

namespace assay {
namespace {

using kernels::PatternKind;

constexpr std::uint64_t k4GiB = std::uint64_t{1} << 32;

Pattern constant(std::uint32_t word) { return {PatternKind::constant, word}; }

}  // namespace

MemoryTest::MemoryTest(Bench& bench, const AllFreeMemory& memory)
    : bench_(bench), memory_(memory), held_(bench.fresh_pattern()) {
  for (const Region& chunk : memory.chunks()) {
    kernels::fill(bench.stream, chunk, held_);
  }
  // Loads the kernel, which would otherwise happen inside the first timed pass.
  kernels::rewrite(bench.stream, memory.chunks().front().first(kernels::kVectorBytes), held_, held_, bench.log.get());
  choose_broken_cell();
}

void MemoryTest::run(MemoryPatterns patterns) {
  running_ = name_of(patterns);
  const auto repeat = [](std::uint64_t count, const auto& step) {
    for (std::uint32_t index = 0; index < count; ++index) {
      step(index);
    }
  };
  switch (patterns) {
    case MemoryPatterns::random:
      return repeat(3, [&](std::uint32_t turn) { pass(held_.inverse(), {.descending = turn == 1}); });
    case MemoryPatterns::walking_address:  // from bit 4: own_address tells the words of a vector apart
      return repeat(std::bit_width(memory_.bytes() - 1) - 4,
                    [&](std::uint32_t bit) { pass({PatternKind::address_bit, bit + 4}); });
    case MemoryPatterns::own_address:
      return invert({PatternKind::own_address});
    case MemoryPatterns::zeros_and_ones:
      invert(constant(0));
      pass(constant(0), {.descending = true});
      return invert(constant(~0U));
    case MemoryPatterns::eight_bit:
      return repeat(8, [&](std::uint32_t bit) { invert(constant(0x01010101U << bit)); });
    case MemoryPatterns::random_words:
      return repeat(4, [&](std::uint32_t) { invert(constant(bench_.fresh_seed())); });
    case MemoryPatterns::shifted:
      return repeat(32, [&](std::uint32_t bit) { invert(constant(1U << bit)); });
    case MemoryPatterns::block_move:
      return repeat(2, [&](std::uint32_t turn) { move_blocks(turn == 0); });
    case MemoryPatterns::modulo:
      return repeat(kernels::kModulo, [&](std::uint32_t phase) {
        const Pattern pattern{.kind = PatternKind::modulo, .value = bench_.fresh_seed(), .phase = phase};
        pass(pattern);
        pass(pattern, {.spare_modulo_lines = true});
      });
    case MemoryPatterns::stress:
      return repeat(32, [&](std::uint32_t) { pass(bench_.fresh_pattern()); });
  }
}

void MemoryTest::retain(double seconds) {
  running_ = "retention";
  const Pattern pattern = bench_.fresh_pattern();
  for (const Pattern& held : {pattern, pattern.inverse()}) {
    pass(held);
    for (const Stopwatch clock; clock.seconds() < seconds;) {
      sleep_seconds(std::min(1.0, seconds - clock.seconds()));
      bench_.test.progress();
    }
  }
}

void MemoryTest::finish() {
  inject();
  for (const Region& chunk : memory_.chunks()) {
    kernels::verify(bench_.stream, chunk, held_, bench_.log.get());
  }
  report_mismatches();
}

void MemoryTest::pass(const Pattern& next, kernels::PassOptions options) {
  inject();
  const std::vector<Region>& chunks = memory_.chunks();
  const double seconds = bench_.time([&] {
    for (std::size_t index = 0; index < chunks.size(); ++index) {
      const Region& chunk = chunks[options.descending ? chunks.size() - 1 - index : index];
      kernels::rewrite(bench_.stream, chunk, held_, next, bench_.log.get(), options);
    }
  });
  if (!options.spare_modulo_lines) {
    rates_.push_back(gigabytes_per_second(2 * memory_.bytes(), seconds));
  }
  report_mismatches();
  held_ = next;
  held_by_ = running_;
}

void MemoryTest::invert(const Pattern& pattern) {
  pass(pattern, {.descending = true});
  pass(pattern.inverse());
}

void MemoryTest::move_blocks(bool upwards) {
  pass(bench_.fresh_pattern());
  const Pattern next = bench_.fresh_pattern();
  for (const Region& chunk : memory_.chunks()) {
    const std::size_t half = chunk.bytes / 2;
    const Region from = upwards ? chunk.first(half) : chunk.after(half);
    const Region to = upwards ? chunk.after(half) : chunk.first(half);
    const std::int64_t distance = static_cast<std::int64_t>(from.offset) - static_cast<std::int64_t>(to.offset);
    bench_.stream.copy(to.data, from.data, half);
    kernels::rewrite(bench_.stream, to, held_.shifted(distance), next, bench_.log.get());
    kernels::rewrite(bench_.stream, from, held_, next, bench_.log.get());
  }
  report_mismatches();
  held_ = next;
}

void MemoryTest::report_mismatches() {
  constexpr std::size_t kMostFindings = 4;
  const kernels::MismatchLog log = bench_.take_log();
  mismatches_ += log.count;
  if (log.count != 0 && findings_++ < kMostFindings) {
    bench_.test.record.findings.push_back(wrong_words(log, fmt::format("memory, under the {} pattern", held_by_)));
  }
}

void MemoryTest::choose_broken_cell() {
  Injector& faults = bench_.faults;
  if (!faults.due(kStuckBit) && !faults.due(kAlias)) {
    return;
  }
  const std::uint64_t offset = faults.pick(memory_.bytes());
  if (faults.due(kAlias)) {  // two words one address bit apart
    const std::uint64_t word = offset / 4 * 4;
    const std::uint64_t bit = std::uint64_t{4} << faults.pick(std::bit_width(memory_.bytes() - 1) - 2);
    const std::uint64_t other = (word ^ bit) < memory_.bytes() ? word ^ bit : word ^ 4;
    broken_ = {.byte = memory_.from(word).data, .alias_of = memory_.from(other).data};
  } else {
    const auto mask = static_cast<std::uint8_t>(1U << faults.pick(8));
    broken_ = {.byte = memory_.from(offset).data,
               .stuck_mask = mask,
               .stuck_value = faults.pick(2) == 0 ? std::uint8_t{0} : mask};
  }
  faults.planted(offset_location(offset));
}

void MemoryTest::inject() {
  Injector& faults = bench_.faults;
  if (broken_ && broken_->alias_of != nullptr) {
    bench_.stream.copy(broken_->byte, broken_->alias_of, 4);
  } else if (broken_) {
    kernels::tamper(bench_.stream, broken_->byte, static_cast<std::uint8_t>(~broken_->stuck_mask),
                    broken_->stuck_value);
  } else if (faults.due(fault::kBitFlip)) {
    faults.flip_bit(bench_.stream, memory_.from(faults.pick(std::min(memory_.bytes(), k4GiB))).first(1));
  } else if (faults.due(kHighBitFlip) && memory_.bytes() > k4GiB) {
    faults.flip_bit(bench_.stream, memory_.from(k4GiB + faults.pick(memory_.bytes() - k4GiB)).first(1));
  }
}

}  // namespace assay
