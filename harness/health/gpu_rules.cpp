#include "harness/health/gpu_rules.hpp"

#include "harness/health/readings.hpp"

namespace assay {
namespace {

/// NVIDIA's criterion for a return, on the GPUs that retire pages.
constexpr std::uint64_t kMostRetiredPages = 60;
constexpr int kCloseMarginC = 3;
/// A change of clock can raise a reason for a moment, and the driver repeats a reading until its next refresh.
constexpr std::uint64_t kBlipSamples = 5;
constexpr std::uint64_t kLongSlowdown = 50;

void judge_fabric(const Fabric& fabric, const Findings& findings) {
  if (fabric.state != FabricState::complete) {
    findings.add(Verdict::error, Action::fix_environment, "fabric",
                 "The GPU's registration with the NVLink fabric is {}: check that the fabric manager runs",
                 name_of(fabric.state));
  } else if (!fabric.failure.empty()) {
    findings.add(Verdict::error, Action::fix_environment, "fabric",
                 "The GPU's registration with the NVLink fabric failed: {}", fabric.failure);
  } else if (fabric.degraded) {
    findings.add(Verdict::fail, Action::inspect, "fabric-degraded", "The NVLink fabric reports degraded bandwidth");
  }
}

std::string temperatures(const Sample& sample) {
  const auto degrees = [](std::optional<int> value) { return value ? fmt::format("{} C", *value) : "unknown"; };
  return fmt::format("core {}, memory {}", degrees(sample.temperature_c), degrees(sample.memory_temperature_c));
}

void judge_slowdowns(const Slowdowns& seen, const Findings& findings) {
  const auto share = [&](std::uint64_t count) { return fmt::format("{} of {} samples", count, seen.samples); };
  const auto by_length = [&](std::uint64_t count) {
    const bool sustained = count >= kSustainedSamples && (2 * count >= seen.samples || count >= kLongSlowdown);
    const Verdict brief = count > kBlipSamples ? Verdict::warn : Verdict::pass;
    return sustained ? Verdict::fail : brief;
  };
  const auto action = [](Verdict verdict) { return verdict == Verdict::pass ? Action::none : Action::inspect; };

  if (seen.power_brake > 0) {
    findings.add(seen.power_brake > 1 ? Verdict::fail : Verdict::warn, Action::inspect, "power-brake",
                 "The power brake was on in {}: inspect the power delivery", share(seen.power_brake));
  }
  if (seen.hardware_thermal > 0) {
    findings.add(Verdict::fail, Action::inspect, "thermal-slowdown", "Heat forced a hardware slowdown in {}: {}",
                 share(seen.hardware_thermal), temperatures(seen.worst));
  } else if (const Verdict verdict = by_length(seen.software_thermal); seen.software_thermal > 0) {
    findings.add(verdict, action(verdict), "thermal-slowdown", "Heat lowered the clock in {}: {}",
                 share(seen.software_thermal), temperatures(seen.worst));
  }
  // The generic bit is also set along with the two hardware reasons above.
  if (const Verdict verdict = by_length(seen.hardware); seen.hardware > seen.power_brake + seen.hardware_thermal) {
    findings.add(verdict, action(verdict), "hardware-slowdown", "A hardware slowdown showed in {}",
                 share(seen.hardware));
  }
  if ((seen.reasons & ~kKnownClockReasons) != 0) {
    findings.add(Verdict::warn, Action::none, "clock-reason",
                 "The clock was lowered for a reason that is not known: mask {:#x}", seen.reasons);
  }
}

}  // namespace

void judge_environment(const GpuReading& reading, const Policy& policy, const Findings& findings) {
  if (reading.fabric) {
    judge_fabric(*reading.fabric, findings);
  }
  if (reading.partitions && reading.partitions->empty()) {
    findings.add(Verdict::error, Action::fix_configuration, "mig",
                 "MIG is on with no instance, so nothing can run on this GPU: create one, or turn MIG off");
  } else if (reading.partitions) {
    findings.add(policy.warn_or(Verdict::error), Action::none, "mig",
                 "MIG is on, so the results hold for the instance {} and not for the board", reading.gpu.partition);
  }
  if (reading.usage && in_use(*reading.usage)) {
    findings.add(Verdict::pass, Action::none, "in-use", "The GPU is in use: {}", describe(*reading.usage));
  }
}

void judge_memory_state(const GpuReading& reading, const Policy& policy, const Findings& findings) {
  using namespace counter;
  const auto count = [&](const char* name) { return value_of(reading.counters, name).value_or(0); };
  const auto flag = [&](const char* name, Action action, const char* code, std::string_view message) {
    if (count(name) != 0) {
      findings.add(Verdict::fail, action, code, "{}", message);
    }
  };
  flag(kRemapFailed, Action::rma_candidate, "remap-failed",
       "A row remap has failed; NVIDIA's field diagnostic must confirm it");
  flag(kSramThreshold, Action::rma_candidate, "sram-threshold",
       "SRAM errors have passed the driver's threshold; NVIDIA's field diagnostic must confirm it");
  flag(kRemapPending, Action::reset, "remap-pending", "A row remap is pending: reset the GPU and test again");
  flag(kRetirementPending, Action::reset, "retirement-pending",
       "A page retirement is pending: reset the GPU and test again");
  flag(kRepairPending, Action::reset, "repair-pending",
       "A channel or TPC repair is pending: reset the GPU and test again");

  if (const auto pages = count(kPagesSingleBit) + count(kPagesDoubleBit); pages >= kMostRetiredPages) {
    findings.add(Verdict::fail, Action::rma_candidate, "retired-pages",
                 "{} pages are retired; NVIDIA's field diagnostic must confirm it", pages);
  }
  if (const auto errors = count(kUncorrected); errors > 0) {
    findings.add(policy.warn_or(Verdict::fail), Action::reset, "ecc-uncorrected",
                 "Uncorrectable ECC errors since the driver was loaded: {}", errors);
  }
  if (const auto errors = count(kSramUncorrectedLifetime); errors > 0 && count(kSramThreshold) == 0) {
    findings.add(Verdict::pass, Action::none, "sram-history",
                 "Uncorrectable SRAM errors in the board's life: {}, which is under the driver's threshold", errors);
  }
}

void judge_heat(const GpuReading& reading, const Findings& findings) {
  if (reading.slowdowns) {
    judge_slowdowns(*reading.slowdowns, findings);
  }
  const auto margin = reading.sample ? reading.sample->thermal_margin_c : std::nullopt;
  if (margin && *margin <= kCloseMarginC) {
    findings.add(*margin < 0 ? Verdict::fail : Verdict::warn, Action::inspect, "temperature",
                 "The margin to the temperature limit is {} C: {}", *margin, temperatures(*reading.sample));
  }
}

}  // namespace assay
