#include "harness/calibrate/calibration.hpp"

#include "harness/calibrate/proposal.hpp"
#include "harness/journal/json.hpp"
#include "harness/limits/layer.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

using Json = nlohmann::ordered_json;

std::string json_string(std::string_view text) { return dump_json(Json(text)); }

/// A line a limit, so that a new calibration shows as a short diff.
std::string limit_line(const std::string& key, const Limit& limit) {
  std::string numbers;
  for (const auto& [name, value] : {std::pair{"min", limit.min},
                                    {"max", limit.max},
                                    {"warn_min", limit.warn_min},
                                    {"warn_max", limit.warn_max},
                                    {"peak", limit.peak}}) {
    if (value) {
      numbers += fmt::format(R"("{}": {}, )", name, format_number(*value));
    }
  }
  return fmt::format(R"(    {}: {{{}"unit": {}, "workload": {}, "basis": "{}", "source": {}}})", json_string(key),
                     numbers, json_string(limit.unit), *limit.workload, name_of(limit.basis),
                     json_string(limit.source));
}

}  // namespace

Calibration calibrate(const Observations& observations) {
  Calibration calibration;
  std::vector<std::string> lines;
  for (const auto& [key, observed] : observations.metrics()) {
    const Proposal proposal = propose_limit(observed);
    if (proposal.limit) {
      lines.push_back(limit_line(key, *proposal.limit));
    }
    for (const std::string& note : proposal.notes) {
      calibration.notes.push_back(fmt::format("{}: {}", key, note));
    }
  }
  if (lines.empty()) {
    throw InputError("these runs measured nothing that takes a limit; calibrate on runs of the plan standard");
  }
  if (observations.cards().size() < 3) {
    calibration.notes.emplace_back("fewer than three cards cannot show how cards differ, or outvote a bad one");
  }

  const GpuReport& gpu = observations.example();
  const std::string model = gpu.profile.model.value_or(gpu.gpu.name);
  calibration.summary = fmt::format("{} for the {}, from {} in {}", counted(lines.size(), "limit"), model,
                                    counted(observations.cards().size(), "card"), counted(observations.runs(), "run"));
  calibration.file =
      fmt::format(R"({{
  "schema_version": {},
  "description": {},
  "model": {},
  "pci_device_ids": [{}],
  "hardware": {},
  "limits": {{
{}
  }}
}}
)",
                  kThresholdFormat, json_string(calibration.summary), json_string(model),
                  json_string(gpu.gpu.pci_device_id), dump_json(Json(gpu.profile.hardware)), join(lines, ",\n"));
  return calibration;
}

}  // namespace assay
