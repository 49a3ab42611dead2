#include "harness/workloads/injector.hpp"

#include <fmt/core.h>

namespace assay {

using kernels::SmFault;

std::string offset_location(std::uint64_t offset) { return fmt::format("offset {:#x}", offset / 4 * 4); }

std::string sm_location(std::uint32_t sm, std::string_view unit) {
  return fmt::format("SM {}{}{}", sm, unit.empty() ? "" : ", ", unit);
}

bool Injector::due(std::string_view kind) const {
  return test_.injects(kind) && test_.record.planted.empty() && test_.record.measurements.size() >= wait_for_;
}

void Injector::flip_bit(cudaStream_t stream, kernels::Region region) {
  const std::uint64_t position = pick(region.bytes);
  kernels::tamper(stream, region.data + position, 0xFF, static_cast<std::uint8_t>(1U << pick(8)));
  planted(offset_location(region.offset + position));
}

void Injector::strike(cudaStream_t stream, kernels::Region region, std::optional<kernels::Pattern> expected) {
  if (due(fault::kBitFlip) || due(fault::kCorruptTransfer)) {
    flip_bit(stream, region);
  } else if (due(fault::kUnwritten) && expected) {
    const kernels::Region vector = region.after(pick(region.bytes) / kernels::kVectorBytes * kernels::kVectorBytes);
    kernels::fill(stream, vector.first(std::min(vector.bytes, kernels::kVectorBytes)), expected->inverse());
    planted(offset_location(vector.offset));
  } else if (due(fault::kNan)) {
    const std::uint64_t position = pick(region.bytes / 8) * 8 + 4;  // the upper word, if these are doubles
    kernels::tamper(stream, region.data + position + 2, 0, 0xFF);
    kernels::tamper(stream, region.data + position + 3, 0, 0x7F);
    planted(offset_location(region.offset + position));
  }
}

SmFault Injector::plant(SmFault::Kind kind, unsigned sm_count, std::string_view unit, std::uint64_t iterations) {
  const auto below = [&](std::uint64_t count) { return static_cast<std::uint32_t>(pick(count)); };
  const SmFault planned{kind, below(sm_count), below(1024), below(iterations)};
  planted(sm_location(planned.sm, unit));
  return planned;
}

SmFault Injector::rate_fault(unsigned sm_count, std::string_view unit) {
  constexpr std::uint64_t kEarly = 8;
  if (due(fault::kSlowSm)) {
    return plant(SmFault::Kind::slow, sm_count, {}, 1);
  }
  const auto kind = due(fault::kBitFlip)     ? SmFault::Kind::flip
                    : due(fault::kNan)       ? SmFault::Kind::nan
                    : due(fault::kUnwritten) ? SmFault::Kind::unwritten
                                             : SmFault::Kind::none;
  return kind == SmFault::Kind::none ? SmFault{} : plant(kind, sm_count, unit, kEarly);
}

SmFault Injector::unit_fault(unsigned sm_count, std::string_view target, std::string_view unit) {
  return due(fault::flip_in(target)) ? plant(SmFault::Kind::flip, sm_count, unit, std::uint64_t{1} << 32) : SmFault{};
}

}  // namespace assay
