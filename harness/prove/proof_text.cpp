#include <fmt/core.h>

#include <algorithm>

#include "harness/plan/cases.hpp"
#include "harness/plan/outcome.hpp"
#include "harness/prove/proof.hpp"
#include "harness/support/grouped.hpp"
#include "harness/support/text.hpp"
#include "reports/printable.hpp"

namespace assay {
namespace {

using Cases = std::vector<const JudgedCase*>;

Verdict colour_of(Catch result) {
  constexpr std::array kColours{Verdict::pass, Verdict::fail, Verdict::na, Verdict::error};
  return kColours.at(static_cast<std::size_t>(result));
}

std::string row(std::string_view first, const JudgedCase& judged, std::string_view rest) {
  return fmt::format("{:<8} {:<20} {:<16} {}", first, judged.record.id.check, judged.injection->kind, rest);
}

std::string fault_line(const JudgedCase& judged, const RunPlan& plan, Style style) {
  const Catch result = catch_of(judged);
  std::string detail = judged.record.planted;
  if (result != Catch::caught) {
    const std::string cause = outcome_of(judged).cause;
    detail += fmt::format("{}the case was {}{}{}", detail.empty() ? "nothing was planted; " : "; ",
                          name_of(judged.verdict), cause.empty() ? "" : ": ", cause);
  }
  return painted(row(name_of(result), judged, test_name(plan, judged.record.id).test + "  " + detail),
                 colour_of(result), style) +
         "\n";
}

bool applies(const JudgedCase* judged) { return catch_of(*judged) != Catch::not_applicable; }

std::string kind_line(const Cases& cases, Style style) {
  const auto caught =
      std::ranges::count(cases, Catch::caught, [](const JudgedCase* judged) { return catch_of(*judged); });
  const auto planted = std::ranges::count_if(cases, applies);
  const std::string line = row(fmt::format("{}/{}", caught, planted), *cases.front(), "");
  return painted(trimmed(line), caught == planted ? Verdict::pass : Verdict::fail, style) + "\n";
}

std::string unprovable_text(const RunPlan& plan, const std::vector<Cases>& kinds) {
  std::string text;
  for (const CheckInfo& check : plan.checks) {
    if (!is_passive(check.needs) && check.faults.empty()) {
      text += fmt::format("  {}: it has no fault to inject\n", check.name);
    }
  }
  for (const Cases& cases : kinds) {
    if (std::ranges::none_of(cases, applies)) {
      const JudgedCase& first = *cases.front();
      text += printable(fmt::format("  {} ({}): {}", first.record.id.check, first.injection->kind,
                                    first.record.not_applicable)) +
              "\n";
    }
  }
  return text.empty() ? "" : "\nCannot be proved on this node:\n" + text;
}

}  // namespace

std::string proof_text(const Report& report, Style style) {
  Cases injected;
  std::string text;
  for (const JudgedCase& judged : report.cases) {
    if (judged.injection) {
      injected.push_back(&judged);
      text += applies(&judged) ? fault_line(judged, report.plan, style) : "";
    }
  }
  const auto kinds = grouped(
      injected, [](const JudgedCase* judged) { return std::pair(judged->record.id.check, judged->injection->kind); });
  text += kinds.empty() ? "" : "\nCaught, by check and kind:\n";
  for (const Cases& cases : kinds) {
    text += std::ranges::any_of(cases, applies) ? kind_line(cases, style) : "";
  }
  const Proof proof = proof_of(report);
  return fmt::format("{}{}\nSeed {}, {}\n{}\n", text, unprovable_text(report.plan, kinds), report.plan.seed,
                     format_seconds(report.seconds),
                     painted(fmt::format("{}: {}", name_of(proof.verdict), proof.headline), proof.verdict, style));
}

}  // namespace assay
