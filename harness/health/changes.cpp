#include "harness/health/changes.hpp"

#include "harness/support/text.hpp"

namespace assay {
namespace {

constexpr double kReplaysAMinute = 80;
constexpr double kNvlinkErrorsAMinute = 100;
constexpr std::uint64_t kCorrectedStorm = 100;

bool is_flag(const std::string& name) {
  return name.ends_with("_pending") || name == counter::kRemapFailed || name == counter::kSramThreshold ||
         name == counter::kRecoveryAction;
}

bool survives_reboot(const std::string& name) {
  return name.ends_with("_lifetime") || name.starts_with("remapped_") || name.starts_with("retired_");
}

/// The most that any of these counters grew: they count the same errors over different times.
std::uint64_t growth(const GpuReading& reading, std::initializer_list<std::string_view> names) {
  std::uint64_t most = 0;
  for (const CounterChange& change : reading.changes) {
    if (std::ranges::count(names, change.counter) > 0 && change.after > change.before) {
      most = std::max(most, change.after - change.before);
    }
  }
  return most;
}

void judge_memory(const GpuReading& reading, const Policy& policy, const std::string& span, const Findings& findings) {
  using namespace counter;
  if (const auto errors = growth(reading, {kUncorrected, kUncorrectedLifetime, kSramUncorrectedLifetime}); errors > 0) {
    findings.add(Verdict::fail, Action::reset, "ecc-uncorrected", "Uncorrectable ECC errors rose by {} in {}", errors,
                 span);
  }
  if (const auto errors = growth(reading, {kCorrected, kCorrectedLifetime}); errors > 0) {
    const bool storm = errors >= kCorrectedStorm;
    findings.add(storm ? policy.warn_or(Verdict::fail) : Verdict::warn, storm ? Action::inspect : Action::none,
                 "ecc-corrected", "Corrected ECC errors rose by {} in {}", errors, span);
  }
  if (const auto rows = growth(reading, {kRowsCorrectable, kRowsUncorrectable, kPagesSingleBit, kPagesDoubleBit});
      rows > 0) {
    findings.add(Verdict::warn, Action::none, "memory-retired", "Remapped rows or retired pages rose by {} in {}", rows,
                 span);
  }
}

void judge_pcie(const GpuReading& reading, const Policy& policy, const std::string& span, const Findings& findings) {
  const auto site = policy.profile.limits.find("health.links.pcie_replay_rate");
  const double limit =
      site == policy.profile.limits.end() ? kReplaysAMinute : site->second.max.value_or(kReplaysAMinute);
  if (growth_rate(reading, counter::kPcieReplays) > limit) {
    findings.add(Verdict::fail, Action::inspect, "pcie-replays",
                 "PCIe replays rose by {} in {}; the limit is {} a minute", growth(reading, {counter::kPcieReplays}),
                 span, limit);
  }
  if (const auto errors = growth(reading, {counter::kPcieFatal}); errors > 0) {
    findings.add(Verdict::fail, Action::inspect, "pcie-fatal", "Fatal PCIe errors rose by {} in {}", errors, span);
  }
}

void judge_nvlink(const GpuReading& reading, const Policy& policy, const std::string& span, const Findings& findings) {
  using namespace counter;
  if (const auto failed = growth(reading, {kNvlinkFailedRecoveries}); failed > 0) {
    findings.add(Verdict::fail, Action::reset, "nvlink-recovery", "Failed NVLink recoveries rose by {} in {}", failed,
                 span);
  } else if (const auto recovered = growth(reading, {kNvlinkRecoveries}); recovered > 0) {
    findings.add(policy.warn_or(Verdict::fail), Action::inspect, "nvlink-recovery",
                 "NVLink recoveries rose by {} in {}", recovered, span);
  }
  if (std::max(growth_rate(reading, kNvlinkCrc), growth_rate(reading, kNvlinkReplays)) > kNvlinkErrorsAMinute) {
    findings.add(policy.warn_or(Verdict::fail), Action::inspect, "nvlink-errors",
                 "NVLink CRC errors or replays rose by {} in {}; the limit is {} a minute",
                 growth(reading, {kNvlinkCrc, kNvlinkReplays}), span, kNvlinkErrorsAMinute);
  }
}

void judge_slowdown_time(const GpuReading& reading, const Findings& findings) {
  const auto seconds = [&](std::string_view name) { return static_cast<double>(growth(reading, {name})) / 1e9; };
  if (const double time = seconds(counter::kHardwareThermalNs); time > 0) {
    findings.add(Verdict::fail, Action::inspect, "thermal-slowdown", "Heat forced a hardware slowdown for {}",
                 format_seconds(time));
  } else if (const double soft = seconds(counter::kSoftwareThermalNs); soft >= 1) {
    findings.add(Verdict::warn, Action::inspect, "thermal-slowdown", "Heat lowered the clock for {}",
                 format_seconds(soft));
  }
  if (const double time = seconds(counter::kPowerBrakeNs); time > 0) {
    findings.add(Verdict::fail, Action::inspect, "power-brake",
                 "The power brake was on for {}: inspect the power delivery", format_seconds(time));
  }
}

void judge_falls(const GpuReading& reading, const Findings& findings) {
  for (const CounterChange& change : reading.changes) {
    if (change.after > change.before || is_flag(change.counter) || change.counter.ends_with("_ns")) {
      continue;
    }
    if (change.counter == counter::kNvlinksUp) {
      findings.add(Verdict::fail, Action::reset, "nvlink-down", "NVLinks went down: {} are up of {} before",
                   change.after, change.before);
    } else {
      findings.add(Verdict::warn, Action::none, "counter-reset",
                   "The counter {} fell from {} to {}, as after a driver reload, so its growth is unknown",
                   change.counter, change.before, change.after);
    }
  }
}

}  // namespace

const GpuReading* find_gpu(const NodeReading& node, const std::string& uuid) {
  const auto found =
      std::ranges::find_if(node.gpus, [&](const GpuReading& reading) { return reading.gpu.uuid == uuid; });
  return found == node.gpus.end() ? nullptr : &*found;
}

std::vector<CounterChange> changes_between(const Counters& before, const Counters& after) {
  std::vector<CounterChange> changes;
  for (const auto& [name, value] : after) {
    if (const auto old = value_of(before, name); old && old != value) {
      changes.push_back({name, *old, value});
    }
  }
  return changes;
}

void add_changes(const NodeReading& before, NodeReading& after) {
  for (GpuReading& reading : after.gpus) {
    if (const GpuReading* const old = find_gpu(before, reading.gpu.uuid)) {
      Counters baseline = old->counters;
      if (before.boot_id != after.boot_id) {
        for (auto& [name, value] : baseline) {
          value = survives_reboot(name) ? value : 0;
        }
      }
      reading.changes = changes_between(baseline, reading.counters);
      reading.changes_seconds = after.time - before.time;
    }
  }
}

void keep_flags(Counters& counters) {
  std::erase_if(counters, [](const auto& entry) { return !is_flag(entry.first) || entry.second == 0; });
}

bool is_troubling(std::uint64_t clock_reasons) {
  return (clock_reasons &
          (kHardwareSlowdown | kSoftwareThermal | kHardwareThermal | kPowerBrake | ~kKnownClockReasons)) != 0;
}

void add_sample(const Sample& sample, Slowdowns& slowdowns) {
  if (!sample.clock_reasons) {
    return;
  }
  const std::uint64_t reasons = *sample.clock_reasons;
  const auto count = [&](std::uint64_t bit) { return (reasons & bit) != 0 ? 1U : 0U; };
  ++slowdowns.samples;
  slowdowns.hardware += count(kHardwareSlowdown);
  slowdowns.software_thermal += count(kSoftwareThermal);
  slowdowns.hardware_thermal += count(kHardwareThermal);
  slowdowns.power_brake += count(kPowerBrake);
  slowdowns.reasons |= reasons;
  if (is_troubling(reasons)) {
    slowdowns.worst = sample;
  }
}

double growth_rate(const GpuReading& reading, const std::string& counter) {
  return static_cast<double>(growth(reading, {counter})) / std::max(1.0, reading.changes_seconds.value_or(0) / 60);
}

void judge_changes(const GpuReading& reading, const Policy& policy, const Findings& findings) {
  if (reading.changes.empty()) {
    return;
  }
  const std::string span = format_seconds(reading.changes_seconds.value_or(0));
  judge_memory(reading, policy, span, findings);
  judge_pcie(reading, policy, span, findings);
  judge_nvlink(reading, policy, span, findings);
  judge_slowdown_time(reading, findings);
  judge_falls(reading, findings);
}

}  // namespace assay
