#include "harness/health/events.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/health/xids.hpp"

namespace assay {
namespace {

constexpr int kOffTheBus = 79;

Verdict xid_verdict(const Event& event, XidRule rule, const EventPolicy& policy) {
  const auto fail_if = [](bool condition, Verdict otherwise) { return condition ? Verdict::fail : otherwise; };
  switch (rule) {
    case XidRule::note:
      return Verdict::pass;
    case XidRule::application:
      return fail_if(policy.own_work, Verdict::pass);
    case XidRule::suspect:
      return fail_if(policy.own_work, Verdict::warn);
    case XidRule::warn:
      return Verdict::warn;
    case XidRule::strict:
      return fail_if(policy.strict, Verdict::warn);
    case XidRule::by_severity:
      return fail_if(event.severity == Severity::fatal, Verdict::warn);
    case XidRule::by_recovery:
      return event.recovery ? fail_if(*event.recovery != 0, Verdict::pass) : Verdict::warn;
    case XidRule::fail:
      break;
  }
  return Verdict::fail;
}

Finding judge_xid(const Event& event, const EventPolicy& policy) {
  const XidInfo info = xid_info(*event.xid);
  Finding finding{.verdict = xid_verdict(event, info.rule, policy),
                  .message = fmt::format("Xid {}: {}", info.xid, info.meaning)};
  if (finding.verdict == Verdict::fail) {
    finding.action = info.action;
  }
  if (event.recovery) {
    finding.action = action_for(static_cast<Recovery>(*event.recovery));
    finding.message += fmt::format(" to {}", name_of(finding.action));
  } else if (event.severity) {
    finding.message += fmt::format(", {}", name_of(*event.severity));
  } else if (info.rule == XidRule::application) {
    finding.message +=
        policy.own_work ? " during the suite's own work, cause unconfirmed" : ", as an application's fault gives";
  }
  return finding;
}

Finding by_severity(const Event& event, Action action, std::string message) {
  const bool fatal = event.severity == Severity::fatal;
  return {.verdict = fatal ? Verdict::fail : Verdict::warn,
          .action = fatal ? action : Action::none,
          .message = std::move(message)};
}

Finding judge_kind(const Event& event, const EventPolicy& policy) {
  const std::string_view severity = event.severity ? name_of(*event.severity) : "unrated";
  switch (event.kind) {
    case EventKind::xid:
      return judge_xid(event, policy);
    case EventKind::bus_loss:
      return {.verdict = Verdict::fail, .action = Action::reboot, .message = "The GPU has fallen off the bus"};
    case EventKind::init_failure:
      return {.verdict = Verdict::fail, .action = Action::reboot, .message = "The driver failed to start the GPU"};
    case EventKind::switch_error:
      return by_severity(event, Action::reset,
                         fmt::format("NVSwitch {} logged the {} SXid {}", event.pci, severity, event.sxid.value_or(0)));
    case EventKind::bus_error:
      if (event.pci.empty()) {
        return {
            .verdict = event.severity == Severity::corrected ? Verdict::pass : Verdict::warn,
            .message = fmt::format("PCIe bus error, {}, on port {}, which may lead to a GPU", severity, event.port)};
      }
      return by_severity(event, Action::inspect, fmt::format("PCIe bus error, {}, on {}", severity, event.port));
    case EventKind::log_gap:
      break;
  }
  return {.verdict = Verdict::warn,
          .message = "The kernel overwrote part of its log before it was read, so events may be missing"};
}

bool same_incident(const Event& one, const Event& other) {
  return event_code(one) == event_code(other) &&
         std::tie(one.pci, one.port, one.severity, one.recovery, one.synthetic, one.earlier) ==
             std::tie(other.pci, other.port, other.severity, other.recovery, other.synthetic, other.earlier);
}

}  // namespace

std::string event_code(const Event& event) {
  if (event.xid || event.kind == EventKind::bus_loss) {
    return fmt::format("xid-{}", event.xid.value_or(kOffTheBus));
  }
  return event.sxid ? fmt::format("sxid-{}", *event.sxid) : std::string(name_of(event.kind));
}

Finding judge_event(const Event& event, const EventPolicy& policy) {
  Finding finding = judge_kind(event, policy);
  finding.code = event_code(event);
  finding.gpu = event.pci;
  if (event.count > 1) {
    finding.message += fmt::format(" ({} times)", event.count);
  }
  if (event.synthetic) {
    return {Verdict::warn, Action::none, kSynthetic,
            "Synthetic event, no evidence against the hardware: " + finding.message, finding.gpu};
  }
  if (event.earlier) {  // what is still wrong shows in the GPU's present state
    const Verdict verdict = finding.verdict == Verdict::fail ? Verdict::warn : Verdict::pass;
    return {verdict, Action::none, "pre-existing", "Pre-existing, from earlier in this boot: " + finding.message,
            finding.gpu};
  }
  return finding;
}

std::vector<Event> incidents(const std::vector<Event>& events) {
  std::vector<Event> joined;
  std::multimap<std::pair<std::string, std::string>, std::size_t> places;
  for (const Event& event : events) {
    std::pair key(event.pci + event.port, event_code(event));
    const auto [first, last] = places.equal_range(key);
    const auto place =
        std::find_if(first, last, [&](const auto& entry) { return same_incident(joined[entry.second], event); });
    if (place == last) {
      places.emplace(std::move(key), joined.size());
      joined.push_back(event);
    } else if (Event& incident = joined[place->second]; incident.kind == event.kind) {
      incident.count += event.count;
    } else if (event.xid) {
      incident = event;
    }
  }
  return joined;
}

std::vector<Finding> judge_events(const std::vector<Event>& events, const std::vector<Gpu>& gpus,
                                  const EventPolicy& policy) {
  std::vector<Finding> findings;
  for (const Event& event : incidents(events)) {
    Finding& finding = findings.emplace_back(judge_event(event, policy));
    if (const auto gpu = std::ranges::find(gpus, event.pci, &Gpu::pci); gpu != gpus.end()) {
      finding.gpu = gpu->uuid;
    }
  }
  return findings;
}

}  // namespace assay
