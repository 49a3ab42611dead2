#include "harness/cli/profile_text.hpp"

#include <fmt/core.h>

#include "harness/limits/layer.hpp"
#include "harness/limits/sibling_check.hpp"
#include "harness/limits/threshold_files.hpp"
#include "harness/support/text.hpp"
#include "harness/verdict/applied_limit.hpp"
#include "reports/aligned.hpp"
#include "reports/printable.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

std::string short_name(const Origin& origin) { return Path(origin.file).filename(); }

std::string table_text(std::vector<Cells> rows) {
  return "  " + join(aligned(std::move(rows), [](std::size_t /*column*/) { return false; }), "\n  ") + "\n";
}

std::vector<Cells> fact_rows(const Gpu& gpu, std::span<const ThresholdFile> files) {
  std::map<std::string, Cells> by_key;
  for (const ThresholdFile& file : files) {
    const Layer layer = parse_layer(file);
    if (!layer.applies_to(gpu)) {
      continue;
    }
    const auto add = [&](std::string_view section, std::string_view name, const auto& value) {
      const std::string key = fmt::format("{}.{}", section, name);
      by_key[key] = {key, fmt::format("{}", value), short_name(layer.origin)};
    };
    const auto add_facts = [&](std::string_view section, const auto& facts) {
      for_each_field(facts, [&](std::string_view name, const auto& fact) {
        if (fact) {
          add(section, name, *fact);
        }
      });
    };
    add_facts("hardware", layer.hardware);
    add_facts("platform", layer.platform);
    for (const auto& [reading, reason] : layer.waivers) {
      add("waivers", reading, reason);
    }
  }
  std::vector<Cells> rows{{"fact", "value", "file"}};
  for (auto& [key, row] : by_key) {
    rows.push_back(std::move(row));
  }
  return rows;
}

std::optional<Cells> limit_row(const CheckInfo& check, const MetricInfo& metric, const Profile& profile) {
  // With no measurement there is no peak. One of 100 gives a floor that depends on it in per cent.
  const AppliedLimit applied = limit_for(check, metric, {.peak = 100}, profile, 1);
  const std::string key = check.name + "." + metric.name;
  if (!applied.limit) {
    return metric.needs_limit ? std::optional(Cells{key, "none: an ERROR"}) : std::nullopt;
  }
  const Limit& limit = *applied.limit;
  const bool fallback = !is_from_file(limit.basis);
  std::string origin = short_name(limit.origin);
  if (!limit.warn_origin.file.empty() && limit.warn_origin.file != limit.origin.file &&
      (limit.warn_min || limit.warn_max)) {
    origin += ", warning from " + short_name(limit.warn_origin);
  }
  const std::string stale =
      applied.stale_workload ? fmt::format("the files' is for workload {}", *applied.stale_workload) : "";
  return Cells{key,
               limit_text(limit),
               fallback && metric.fallback_fraction ? "% of peak" : metric.unit,
               std::string(name_of(limit.basis)),
               origin,
               fallback ? stale : limit.source};
}

}  // namespace

std::string profile_text(const Gpu& gpu, std::span<const ThresholdFile> files, std::span<const CheckInfo> checks) {
  const Profile profile = profile_for(files, gpu);
  std::string text =
      fmt::format("{} ({}), profile {}\n", printable(profile.model.value_or("Unknown model " + gpu.name)),
                  gpu.pci_device_id, profile.sha256);
  for (const Origin& layer : profile.layers) {
    text += fmt::format("  from {} (sha256 {:.12})\n", printable(layer.file), layer.sha256);
  }
  std::vector<Cells> limits{{"limit", "passes", "unit", "basis", "file", "source"}};
  for (const CheckInfo& check : with_sibling_check(checks)) {
    for (const MetricInfo& metric : check.metrics) {
      if (auto row = limit_row(check, metric, profile)) {
        limits.push_back(std::move(*row));
      }
    }
  }
  return fmt::format("{}\n{}\n{}", text, table_text(fact_rows(gpu, files)), table_text(std::move(limits)));
}

}  // namespace assay
