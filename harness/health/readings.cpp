#include "harness/health/readings.hpp"

#include "harness/health/changes.hpp"
#include "harness/health/gpu_rules.hpp"
#include "harness/health/xids.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// Idle GPUs show a few per cent when something polls them.
constexpr int kIdleUtilization = 10;
constexpr std::size_t kProcessesNamed = 3;

Finding fault_from(const Unknown& unknown) {
  const auto fault = [&](Action action, const char* code, std::string_view cause) {
    return Finding{Verdict::fail, action, code, fmt::format("{}: {}", cause, unknown.detail)};
  };
  switch (unknown.why) {
    case Why::lost:
      return fault(Action::reboot, "gpu-lost", "The GPU is lost");
    case Why::no_answer:
      return fault(Action::reboot, "gpu-hung", "The GPU does not answer");
    case Why::reset_required:
      return fault(Action::reset, "recovery", "The GPU needs a reset");
    case Why::corrupt_inforom:
      return fault(Action::inspect, "inforom", "The InfoROM fails its checksum");
    default:
      return fault(Action::inspect, "power-cable", "The GPU lacks power");
  }
}

/// Without one of these a check cannot vouch for the GPU. The rest add detail, or exist only with new drivers.
bool is_essential(Reading reading) {
  using enum Reading;
  constexpr std::array kEssential{identity,      inforom,     ecc_mode,  ecc_counts, remapped_rows,
                                  retired_pages, sram_status, pcie_link, nvlink,     temperature,
                                  clock_reasons, kernel_log,  pci_bus};
  return std::ranges::count(kEssential, reading) > 0;
}

std::string_view remedy(const Unknown& unknown) {
  if (unknown.why == Why::denied) {
    return unknown.reading == Reading::kernel_log ? "; it needs root or CAP_SYSLOG" : "; it needs root";
  }
  return unknown.why == Why::missing_function ? "; it needs a newer driver" : "";
}

}  // namespace

std::optional<Finding> fault_of(const GpuReading& reading) {
  std::optional<Finding> fault;
  const auto unknown = std::ranges::find_if(reading.unknown, is_fault, &Unknown::why);
  const auto recovery = static_cast<Recovery>(value_of(reading.counters, counter::kRecoveryAction).value_or(0));
  if (unknown != reading.unknown.end()) {
    fault = fault_from(*unknown);
  } else if (const Action action = action_for(recovery); action != Action::none) {
    fault = Finding{
        Verdict::fail, action, "recovery",
        fmt::format("The driver asks for a {} (recovery action {})", name_of(action), static_cast<int>(recovery))};
  }
  if (fault) {
    fault->gpu = name_in_findings(reading.gpu);
  }
  return fault;
}

Finding access_problem(const GpuReading& reading) {
  const auto unknown = std::ranges::find(reading.unknown, Reading::identity, &Unknown::reading);
  return {Verdict::error, Action::fix_environment, "no-access",
          fmt::format("{}: {}",
                      is_denied(reading) ? "Access to the GPU is denied"
                                         : "The GPU cannot be queried; a container may have lost its device access",
                      unknown->detail),
          name_in_findings(reading.gpu)};
}

bool is_denied(const GpuReading& reading) {
  return std::ranges::any_of(reading.unknown, [](const Unknown& unknown) {
    return unknown.reading == Reading::identity && unknown.why == Why::denied;
  });
}

bool is_loaded(const Usage& usage) { return usage.utilization > kIdleUtilization; }

bool in_use(const Usage& usage) { return !usage.processes.empty() || is_loaded(usage); }

std::string describe(const Usage& usage) {
  std::vector<std::string> facts;
  for (const GpuProcess& process : usage.processes) {
    if (facts.size() == kProcessesNamed) {
      facts.push_back(fmt::format("{} more", usage.processes.size() - kProcessesNamed));
      break;
    }
    facts.push_back(fmt::format("process {}{} holds {}", process.pid,
                                process.name.empty() ? "" : " (" + process.name + ")",
                                process.memory_bytes ? format_bytes(*process.memory_bytes) : "a context"));
  }
  if (usage.utilization) {
    facts.push_back(
        fmt::format("utilisation is {}%{}", *usage.utilization, facts.empty() ? " with no process listed" : ""));
  }
  return join(facts, ", ");
}

void judge_unknown(const std::vector<Unknown>& unknown, const std::string& gpu, const Policy& policy,
                   std::vector<Finding>& findings) {
  const Findings out{findings, gpu};
  std::vector<std::string> unsupported;
  for (const Unknown& gap : unknown) {
    const std::string name(name_of(gap.reading));
    const auto waiver = policy.profile.waivers.find(name);
    if (is_fault(gap.why) || gap.reading == Reading::identity) {
      continue;
    }
    if (gap.why == Why::not_supported) {
      unsupported.push_back(name);
    } else if (waiver != policy.profile.waivers.end()) {
      out.add(Verdict::pass, Action::none, "waived", "The reading {} is unknown and waived: {}", name, waiver->second);
    } else {
      const bool matters = is_essential(gap.reading);
      const Verdict verdict = gap.why == Why::denied ? Verdict::warn : Verdict::pass;
      out.add(matters ? policy.warn_or(Verdict::error) : verdict, matters ? Action::fix_environment : Action::none,
              "unknown-" + name, "The reading {} is unknown{}: {}", name, remedy(gap), gap.detail);
    }
  }
  if (!unsupported.empty()) {
    out.add(Verdict::pass, Action::none, "not-supported", "Not checked, as this GPU or driver does not report it: {}",
            join(unsupported, ", "));
  }
}

void judge_gpu_state(const GpuReading& reading, const Policy& policy, std::vector<Finding>& findings) {
  const Findings out{findings, name_in_findings(reading.gpu)};
  if (const auto fault = fault_of(reading)) {
    findings.push_back(*fault);
  } else if (!reading.answered()) {
    findings.push_back(access_problem(reading));
  }
  judge_unknown(reading.unknown, out.gpu, policy, findings);
  judge_environment(reading, policy, out);
  judge_memory_state(reading, policy, out);
  judge_heat(reading, out);
  judge_changes(reading, policy, out);
}

}  // namespace assay
