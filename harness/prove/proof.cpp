#include "harness/prove/proof.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/plan/cases.hpp"
#include "harness/plan/outcome.hpp"
#include "harness/support/text.hpp"

namespace assay {

Catch catch_of(const JudgedCase& injected) {
  const std::string& planted = injected.record.planted;
  if (planted.empty()) {
    return injected.verdict == Verdict::na ? Catch::not_applicable : Catch::unjudged;
  }
  const bool named = std::ranges::any_of(injected.findings, [&](const Finding& finding) {
    return finding.verdict == Verdict::fail && finding.location == planted;
  });
  if (named) {
    return Catch::caught;
  }
  return injected.verdict == Verdict::error ? Catch::unjudged : Catch::missed;
}

Proof proof_of(const Report& report) {
  std::map<Catch, std::size_t> counts;
  const JudgedCase* worst_clean = nullptr;
  for (const JudgedCase& judged : report.cases) {
    if (judged.injection) {
      ++counts[catch_of(judged)];
    } else if (worst_clean == nullptr || judged.verdict > worst_clean->verdict) {
      worst_clean = &judged;
    }
  }
  const std::string faults = counted(counts[Catch::caught] + counts[Catch::missed] + counts[Catch::unjudged], "fault");
  const Verdict clean = worst_clean != nullptr ? worst_clean->verdict : Verdict::na;
  if (counts[Catch::missed] > 0) {
    return {Verdict::fail, fmt::format("missed {} of {}", counts[Catch::missed], faults)};
  }
  if (clean >= Verdict::error) {
    return {clean, fmt::format("the clean case {} did not pass: {}",
                               test_name(report.plan, worst_clean->record.id).full(), outcome_of(*worst_clean).cause)};
  }
  if (counts[Catch::unjudged] > 0) {
    return {Verdict::error, fmt::format("could not judge {} of {}", counts[Catch::unjudged], faults)};
  }
  // An injected case may journal its mismatch as the run's own, and every GPU that had one shares the cause.
  const auto trouble = std::ranges::find_if(report.findings, [](const Finding& finding) {
    return finding.verdict >= Verdict::error && finding.code != kMismatch;
  });
  if (trouble != report.findings.end()) {
    return {trouble->verdict, trouble->message};
  }
  if (counts[Catch::caught] == 0) {
    return {Verdict::error, "no fault could be injected on this node"};
  }
  return {Verdict::pass, fmt::format("caught {} of {}, and the clean cases passed", counts[Catch::caught], faults)};
}

}  // namespace assay
