#include "harness/workloads/mismatches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/support/text.hpp"
#include "harness/workloads/injector.hpp"

namespace assay {
namespace {

using kernels::SmResult;
using kernels::WarpChecksums;

bool reported(const SmResult& result) { return result.warps >= 1 && result.warps <= kernels::kMaxWarps; }

WarpChecksums majority(std::span<const SmResult> results) {
  std::map<WarpChecksums, int> votes;
  for (const SmResult& result : results) {
    if (reported(result)) {
      ++votes[{result.checksums.begin(), result.checksums.begin() + result.warps}];
    }
  }
  const auto winner = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  return winner == votes.end() ? WarpChecksums{} : winner->first;
}

}  // namespace

Finding wrong_result(std::string message, std::string location) {
  return {.verdict = Verdict::fail,
          .action = Action::rma_candidate,
          .code = kMismatch,
          .message = std::move(message),
          .location = std::move(location)};
}

Finding wrong_words(const kernels::MismatchLog& log, std::string_view what) {
  constexpr std::size_t kListed = 4;
  std::vector words(log.first.begin(), log.first.begin() + std::min<std::size_t>(log.count, log.first.size()));
  std::ranges::sort(words, {}, &kernels::Mismatch::offset);
  std::vector<std::string> listed;
  for (const kernels::Mismatch& word : std::span(words).first(std::min(words.size(), kListed))) {
    listed.push_back(fmt::format("{} holds {:#010x} for {:#010x} (flipped bits {:#010x})", offset_location(word.offset),
                                 word.observed, word.expected, word.observed ^ word.expected));
  }
  return wrong_result(fmt::format("wrong data in {}: {} {}; {}", what, log.count, log.count == 1 ? "word" : "words",
                                  join(listed, "; ")),
                      offset_location(words.front().offset));
}

std::vector<Finding> wrong_sms(std::span<const SmResult> results, const WarpChecksums& expected, std::string_view unit,
                               std::uint32_t seed) {
  const WarpChecksums right = expected.empty() ? majority(results) : expected;
  std::vector<Finding> findings;
  for (const SmResult& result : results) {
    if (!reported(result)) {
      findings.push_back(
          wrong_result(fmt::format("an SM gave no result in {} (seed {})", unit, seed), std::string(unit)));
      continue;
    }
    for (std::uint32_t warp = 0; warp < result.warps; ++warp) {
      if (const std::uint32_t checksum = right[warp % right.size()]; result.checksums[warp] != checksum) {
        findings.push_back(wrong_result(
            fmt::format("wrong result on SM {} in {}: warp {} has checksum {:#010x} and {} {:#010x} (seed {})",
                        result.sm, unit, warp, result.checksums[warp], expected.empty() ? "the other SMs" : "the CPU",
                        checksum, seed),
            sm_location(result.sm, unit)));
        break;
      }
    }
  }
  return findings;
}

}  // namespace assay
