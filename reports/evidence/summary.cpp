#include "reports/evidence/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/health/changes.hpp"
#include "harness/limits/sibling_check.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/text.hpp"
#include "reports/printable.hpp"
#include "reports/readings.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

using Lines = std::vector<std::string>;

std::string section(std::string_view title, const Lines& lines) {
  std::string text = fmt::format("\n{}\n", title);
  for (const std::string& line : lines.empty() ? Lines{"none"} : lines) {
    text += "  " + printable(line) + "\n";
  }
  return text;
}

/// Gathers the lines of the summary, and notes each fact that the run lacks.
class Facts {
 public:
  Facts(const Report& report, const std::optional<Gpu>& subject) : report_(report) {
    gpus_ = subject ? std::vector{*subject} : report.plan.gpus;
  }

  Lines identity() {
    Lines lines;
    for (const Gpu& gpu : gpus_) {
      const Configuration set_up = configuration_of(report_, gpu);
      const auto add = [&](const char* name, const std::optional<std::string>& value) {
        add_fact(lines, name, value.value_or(""), " of " + gpu.pci);
      };
      lines.push_back(fmt::format("{:<16}{}", "PCI address", gpu.pci));
      add("model", gpu.name);
      add("serial number", gpu.serial);
      add("UUID", gpu.uuid);
      add("part number", set_up.part_number);
      add("VBIOS", gpu.vbios);
      add("InfoROM", set_up.inforom);
      add("chassis serial", set_up.chassis_serial);
      add("module", gpu.module ? std::to_string(*gpu.module) : "");
    }
    return lines;
  }

  Lines run() {
    const RunPlan& plan = report_.plan;
    const NodeReading node = report_.before.value_or(NodeReading{});
    Lines lines;
    add_fact(lines, "host", plan.host);
    add_fact(lines, "driver", node.driver_version.value_or(""));
    add_fact(lines, "gpu-assay", plan.suite_version);
    add_fact(lines, "started", format_time(plan.started));
    add_fact(lines, "took", format_seconds(report_.seconds));
    add_fact(lines, "plan", std::string(name_of(plan.plan)));
    add_fact(lines, "seed", std::to_string(plan.seed));
    add_fact(lines, "command", shell_words(plan.command));
    note_unknown(node.unknown, "");
    for (const JudgedCase& judged : report_.cases) {
      if (const auto& read = judged.record.health.node) {
        note_unknown(read->unknown, "");
      }
    }
    return lines;
  }

  Lines counters() {
    Lines lines;
    for (const Gpu& gpu : gpus_) {
      const Counters before = counters_at(report_.before, gpu, "before");
      const Counters after = counters_at(report_.after, gpu, "after");
      Counters either = before;
      either.insert(after.begin(), after.end());
      for (const auto& [name, ignored] : either) {
        const auto text = [&key = name](const Counters& counters) {
          return counters.contains(key) ? std::to_string(counters.at(key)) : "unknown";
        };
        lines.push_back(fmt::format("{}  {:<32}{:>12} {:>12}{}", gpu.pci, name, text(before), text(after),
                                    text(before) == text(after) ? "" : "  *"));
      }
    }
    return lines;
  }

  void note_missing(std::string item) {
    if (std::ranges::count(missing_, item) == 0) {
      missing_.push_back(std::move(item));
    }
  }
  const Lines& missing() const { return missing_; }

 private:
  void add_fact(Lines& lines, const char* name, const std::string& value, const std::string& owner = "") {
    if (value.empty()) {
      note_missing(name + owner);
    } else {
      lines.push_back(fmt::format("{:<16}{}", name, value));
    }
  }

  void note_unknown(const std::vector<Unknown>& readings, const std::string& owner) {
    for (const Unknown& unknown : readings) {
      note_missing(fmt::format("reading '{}'{}: {} ({})", name_of(unknown.reading), owner, name_of(unknown.why),
                               unknown.detail));
    }
  }

  Counters counters_at(const std::optional<NodeReading>& node, const Gpu& gpu, const char* when) {
    const GpuReading* reading = node ? find_gpu(*node, gpu.uuid) : nullptr;
    // A run cut short has one reading, which is no record of the state after the load.
    const bool repeated = &node == &report_.after && node && report_.before && node->time == report_.before->time;
    if (reading != nullptr) {
      note_unknown(reading->unknown, " of " + gpu.pci);
    }
    if (reading == nullptr || reading->counters.empty() || repeated) {
      note_missing(fmt::format("counters of {} {} the run", gpu.pci, when));
      return {};
    }
    return reading->counters;
  }

  const Report& report_;
  std::vector<Gpu> gpus_;
  Lines missing_;
};

/// The checks that gave the verdict. None when it takes the whole plan to see the same again.
std::vector<const CheckInfo*> deciding_checks(const Report& report) {
  std::set<const CheckInfo*> checks;
  for (const CheckFinding& each : all_findings(report)) {
    if (each.finding.verdict == report.verdict && report.verdict != Verdict::pass) {
      const auto check = std::ranges::find(report.plan.checks, each.check, &CheckInfo::name);
      if (check == report.plan.checks.end() || each.check == sibling_check().name) {
        return {};
      }
      checks.insert(&*check);
    }
  }
  return {checks.begin(), checks.end()};
}

std::string rerun_command(const Report& report, const std::optional<Gpu>& subject, const Lines& limit_files) {
  const RunPlan& plan = report.plan;
  if (report.injected) {
    return shell_words(plan.command);
  }
  Lines words{"gpu-assay", "run", "--plan", std::string(name_of(plan.plan)), "--seed", std::to_string(plan.seed)};
  const auto add = [&](const char* option, const std::string& value) { words.insert(words.end(), {option, value}); };
  const std::vector<const CheckInfo*> checks = deciding_checks(report);
  for (const CheckInfo* check : checks) {
    add("--check", check->name);
  }
  const auto needs_other_gpus = [](const CheckInfo* check) {
    return is_node_wide(check->needs) || check->needs == Needs::together;
  };
  if (subject && !subject->uuid.empty() && !checks.empty() && std::ranges::none_of(checks, needs_other_gpus)) {
    add("--gpu", subject->uuid);
  }
  if (plan.expect_gpus) {
    add("--expect-gpus", std::to_string(*plan.expect_gpus));
  }
  if (plan.since) {
    add("--since", format_time(*plan.since));
  }
  for (const auto& [name, value] : plan.settings) {
    if (checks.empty() || std::ranges::count(checks, name.substr(0, name.rfind('.')), &CheckInfo::name) > 0) {
      add("--set", fmt::format("{}={}", name, value));
    }
  }
  for (const std::string& file : limit_files) {
    add("--thresholds", file);
  }
  return shell_words(words);
}

}  // namespace

std::string evidence_summary(const Report& report, const std::optional<Gpu>& subject, const Lines& limit_files,
                             const Lines& attachments) {
  Facts facts(report, subject);
  Lines findings;
  for (const CheckFinding& each : all_findings(report)) {
    findings.push_back(fmt::format("{} {} {}: {}", finding_label(each.finding.verdict),
                                   slot_of(report.plan, each.finding.gpu), each.check.empty() ? "run" : each.check,
                                   finding_text(each.finding)));
  }
  Lines measurements;
  for (const JudgedCase& judged : report.cases) {
    for (const JudgedMetric& metric : judged.metrics) {
      measurements.push_back(
          fmt::format("{:<5} {}: {}", name_of(metric.verdict), case_name(judged, report.plan), metric_text(metric)));
    }
  }
  std::string text = printable(report.headline) + "\n";
  for (const std::string& mark : run_marks(report)) {
    text += printable(mark) + "\n";
  }
  text += section("Identity", facts.identity());
  text += section("Findings", findings);
  text += section("To run it again, from this folder on the same host", {rerun_command(report, subject, limit_files)});
  text += section("The run", facts.run());
  text += section("Counters before and after; * marks a change", facts.counters());
  text += section("Attachments", attachments);
  if (measurements.empty()) {
    facts.note_missing("measurements");
  }
  if (std::ranges::none_of(attachments, [](const std::string& name) { return matches_glob("*bug-report*", name); })) {
    facts.note_missing("the output of nvidia-bug-report.sh, which NVIDIA asks for; add it with --attach");
  }
  return text + section("Missing from this archive", facts.missing()) + section("Measurements", measurements);
}

}  // namespace assay
