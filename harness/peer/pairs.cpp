#include "harness/peer/pairs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/support/text.hpp"

namespace assay {
namespace {

std::vector<Finding> blame(std::vector<PairRate> rates, std::span<const Gpu> gpus, std::string_view measure) {
  if (rates.empty()) {
    return {};
  }
  const bool nvlink = rates.front().path == PeerPath::nvlink;
  std::ranges::sort(rates, {}, &PairRate::rate);
  // Not the median: one slow GPU of four is in half of the pairs.
  const double good = rates[rates.size() * 3 / 4].rate;
  std::erase_if(rates, [&](const PairRate& each) { return each.rate >= (nvlink ? 0.9 : 0.25) * good; });
  if (rates.empty()) {
    return {};
  }

  const PairRate& slowest = rates.front();
  const auto in_all = [&](std::size_t gpu) {
    return std::ranges::all_of(rates,
                               [&](const PairRate& each) { return each.pair.from == gpu || each.pair.to == gpu; });
  };
  Finding finding{.verdict = nvlink ? Verdict::fail : Verdict::warn, .action = Action::inspect, .code = "slow-peer"};
  std::string cause = rates.size() == 1 ? "a slow pair" : fmt::format("{} slow pairs", rates.size());
  if (in_all(slowest.pair.from) != in_all(slowest.pair.to)) {
    const Gpu& common = gpus[in_all(slowest.pair.from) ? slowest.pair.from : slowest.pair.to];
    finding.gpu = common.uuid;
    cause += fmt::format(", all with GPU {} ({})", common.index, common.pci);
  }
  finding.message =
      fmt::format("{}: {} from {} to {} gives {} GB/s, and good pairs {}", cause, measure, gpus[slowest.pair.from].pci,
                  gpus[slowest.pair.to].pci, format_number(slowest.rate), format_number(good));
  return {finding};
}

}  // namespace

std::vector<std::vector<Pair>> pair_rounds(std::size_t gpus) {
  // A round-robin tournament: one seat stays, the others go round. With an odd count that seat is empty.
  const std::size_t moving = gpus % 2 == 0 ? gpus - 1 : gpus;
  std::vector<std::vector<Pair>> rounds(gpus < 2 ? 0 : moving);
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    if (moving < gpus) {
      rounds[round].push_back({round, moving});
    }
    for (std::size_t step = 1; step <= moving / 2; ++step) {
      rounds[round].push_back({(round + step) % moving, (round + moving - step) % moving});
    }
  }
  return rounds;
}

std::vector<Finding> blame_slow_pairs(std::span<const PairRate> rates, std::span<const Gpu> gpus,
                                      std::string_view measure) {
  std::vector<Finding> findings;
  for (const PeerPath path : {PeerPath::nvlink, PeerPath::pcie, PeerPath::through_host}) {
    std::vector<PairRate> alike;
    std::ranges::copy_if(rates, std::back_inserter(alike), [&](const PairRate& each) { return each.path == path; });
    std::ranges::move(blame(std::move(alike), gpus, measure), std::back_inserter(findings));
  }
  return findings;
}

}  // namespace assay
