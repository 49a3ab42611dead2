#include "harness/health/rules.hpp"

#include "harness/health/changes.hpp"
#include "harness/health/events.hpp"
#include "harness/health/inventory.hpp"
#include "harness/health/links.hpp"
#include "harness/health/readings.hpp"

namespace assay {
namespace {

/// In a run that leaves GPUs out, what is wrong with one of those is a note.
void spare_the_run(const NodeReading& node, std::vector<Finding>& findings) {
  if (!node.bus || !is_narrowed(node)) {
    return;
  }
  for (Finding& finding : findings) {
    if (std::ranges::count(node.bus->gpus, finding.gpu, &BusDevice::pci) > 0) {  // a tested GPU goes by its UUID
      finding = {Verdict::pass, Action::none, "other-gpu",
                 fmt::format("On GPU {}, which is not under test: {}", finding.gpu, finding.message)};
    }
  }
}

/// A counter and a sample can tell of the same thing. The graver finding stays.
void drop_repeats(std::vector<Finding>& findings) {
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    const auto same = std::ranges::find_if(
        kept, [&](const Finding& other) { return other.code == finding.code && other.gpu == finding.gpu; });
    if (same == kept.end() || same->verdict == finding.verdict) {
      kept.push_back(std::move(finding));
    } else if (finding.verdict > same->verdict) {
      *same = std::move(finding);
    }
  }
  findings = std::move(kept);
}

void judge_versions(const NodeReading& node, const Findings& findings) {
  if (node.module_version && node.library_version && node.module_version != node.library_version) {
    findings.add(Verdict::error, Action::fix_environment, "driver-mismatch",
                 "The kernel module is version {} and the driver's library {}", *node.module_version,
                 *node.library_version);
  }
}

void judge_node(const NodeReading& node, const Policy& policy, const ProfileOf& profile_of,
                std::vector<Finding>& findings) {
  judge_unknown(node.unknown, "", policy, findings);
  judge_versions(node, {findings, ""});
  if (node.cuda) {
    judge_counts(node, policy, findings);
  }
  for (const GpuReading& reading : node.gpus) {
    std::optional<Profile> own;
    if (reading.gpu.pci_device_id != node.gpus.front().gpu.pci_device_id) {
      own = profile_of ? profile_of(reading.gpu)
                       : Profile{.platform = policy.profile.platform, .waivers = policy.profile.waivers};
    }
    const Policy gpu_policy{policy.plan, own ? *own : policy.profile};
    const Findings out{findings, reading.gpu.uuid};
    judge_gpu_state(reading, gpu_policy, findings);
    judge_configuration(reading, node, gpu_policy, out);
    if (reading.link) {
      judge_host_link(*reading.link, false, gpu_policy, out);
      judge_nvlinks(reading, node, gpu_policy, out);
    }
  }
  if (node.bus && std::ranges::any_of(node.gpus, [](const GpuReading& reading) { return reading.link.has_value(); })) {
    judge_bus_devices(*node.bus, policy, findings);
  }
}

}  // namespace

std::vector<Finding> judge_health(const CaseRecord& record, const RunPlan& plan, const Profile& profile,
                                  const ProfileOf& profile_of) {
  const HealthEvidence& seen = record.health;
  const Policy policy{plan, profile};
  std::vector<Finding> findings =
      judge_events(seen.events, plan.gpus, {policy.strict(), !seen.node && !record.gpu_shared});
  if (seen.node) {
    spare_the_run(*seen.node, findings);
    judge_node(*seen.node, policy, profile_of, findings);
    // A job that was given GPUs and tests all that answer has a broken one among its own.
    if (std::ranges::any_of(seen.node->others, &GpuReading::answered)) {
      spare_the_run(*seen.node, findings);
    }
  }
  for (const GpuReading& reading : seen.changed) {
    judge_gpu_state(reading, policy, findings);
  }
  if (seen.link_under_traffic) {
    judge_host_link(*seen.link_under_traffic, true, policy, {findings, record.id.gpu});
  }
  drop_repeats(findings);
  return findings;
}

std::vector<Finding> judge_monitoring(const NodeReading& before, const NodeReading& after,
                                      const std::vector<Event>& events, const RunPlan& plan, const Profile& profile) {
  const Policy policy{plan, profile};
  std::vector<Finding> findings = judge_events(events, plan.gpus, {.strict = policy.strict()});
  NodeReading changed = after;
  add_changes(before, changed);
  for (GpuReading& reading : changed.gpus) {
    // The health checks have told what was already so at the start.
    reading.counters.clear();
    for (const CounterChange& change : reading.changes) {
      reading.counters[change.counter] = change.after;
    }
    keep_flags(reading.counters);
    std::erase_if(reading.unknown,
                  [](const Unknown& gap) { return !is_fault(gap.why) && gap.reading != Reading::identity; });
    judge_gpu_state(reading, policy, findings);
  }
  spare_the_run(before, findings);
  drop_repeats(findings);
  return findings;
}

}  // namespace assay
