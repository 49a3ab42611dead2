#include "harness/workloads/chase.hpp"

#include <fmt/core.h>

#include <bit>

#include "harness/workloads/mismatches.hpp"

namespace assay {

Chase::Chase(Bench& bench, Region region, std::string what)
    : bench_(bench),
      what_(std::move(what)),
      chain_{region.data, static_cast<std::uint32_t>(std::bit_floor(region.bytes / kernels::Chain::kNodeBytes)),
             bench.fresh_seed()} {
  kernels::link_chain(bench.stream, chain_);
}

double Chase::latency(std::uint32_t hops) {
  bench_.test.progress();
  result_.poison(bench_.stream);
  kernels::chase(bench_.stream, chain_, position_, hops, result_.get());
  for (std::uint32_t hop = 0; hop < hops; ++hop) {
    position_ = chain_.after(position_);
  }
  const kernels::ChaseResult result = result_.read(bench_.stream).front();
  if (result.end != position_) {
    throw CaseStopped(wrong_result(
        fmt::format("wrong data in {}: a pointer chase ended at node {} for {}", what_, result.end, position_), what_));
  }
  return static_cast<double>(result.nanoseconds) / hops;
}

}  // namespace assay
