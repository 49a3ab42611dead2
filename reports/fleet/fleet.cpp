#include "reports/fleet/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/clock.hpp"
#include "harness/support/text.hpp"
#include "reports/fleet/comparisons.hpp"
#include "reports/fleet/failures.hpp"

namespace assay {
namespace {

void add_finding(Fleet& fleet, const std::string& host, Verdict verdict, const char* code, std::string message,
                 const RunDigest* run = nullptr) {
  fleet.findings.push_back(
      {.finding = {verdict, Action::fix_environment, code, std::move(message)}, .host = host, .run = run});
}

std::string why_not_counted(const RunDigest& run, std::optional<Plan> required) {
  if (run.injected) {
    return "had faults injected";
  }
  if (!run.complete) {
    return "did not finish";
  }
  if (required && run.plan != *required) {
    return fmt::format("had the plan {}, not {}", name_of(run.plan), name_of(*required));
  }
  return run.partial.empty() ? "" : "was partial: " + join(run.partial, "; ");
}

void gather(Fleet& fleet) {
  std::set<std::string> with_whole_run;
  for (RunDigest& run : fleet.collection.runs) {
    run.counts = why_not_counted(run, fleet.required_plan).empty();
    if (run.counts) {
      with_whole_run.insert(run.host);
    }
  }
  for (RunDigest& run : fleet.collection.runs) {
    // Unless a plan is demanded, a host with nothing better is judged by its partial runs, with a warning.
    run.counts |= !fleet.required_plan && !with_whole_run.contains(run.host) && run.complete && !run.injected;
    Host& host = fleet.hosts[run.host];
    host.runs.push_back(&run);
    host.deciding = run.counts ? &run : host.deciding;
    for (const GpuDigest& digest : run.gpus) {
      if (!run.injected && !digest.gpu.uuid.empty()) {
        fleet.boards[digest.gpu.uuid].sightings.push_back({&run, &digest});
      }
    }
  }
}

/// A host holds the boards of its deciding run, and whatever later runs found in any slot.
void install_boards(Fleet& fleet, const std::string& name, Host& host) {
  std::map<std::string, std::string> uuid_by_slot;
  for (const RunDigest* run : host.runs) {
    if (run == host.deciding) {
      uuid_by_slot.clear();
    }
    for (const GpuDigest& digest : run->gpus) {
      if (!run->injected && !digest.gpu.uuid.empty()) {
        uuid_by_slot[digest.gpu.pci] = digest.gpu.uuid;
      }
    }
  }
  for (const auto& [slot, uuid] : uuid_by_slot) {
    Board& board = fleet.boards.at(uuid);
    if (board.host() != name) {
      add_finding(fleet, name, Verdict::warn, "moved",
                  fmt::format("the board in {} has since been seen in {}; run this host again", slot, board.host()));
    } else if (board.gpu().pci == slot) {
      board.installed = true;
      host.boards.push_back(&board);
    }
  }
}

void judge_host(Fleet& fleet, const std::string& name, const Host& host) {
  const RunDigest& latest = *host.runs.back();
  const auto report = [&](const RunDigest& run, Verdict verdict) {
    const char* code = run.complete ? "not-counted" : "unfinished";
    add_finding(fleet, name, verdict, code,
                fmt::format("the run of {} {}", format_time(run.started), why_not_counted(run, fleet.required_plan)),
                &run);
  };
  if (host.deciding == nullptr) {
    report(latest, Verdict::error);
    return;
  }
  if (!host.deciding->partial.empty()) {
    report(*host.deciding, Verdict::warn);
  }
  if (!latest.complete) {
    report(latest, Verdict::warn);
  }
  const RunDigest* fullest =
      std::ranges::max(host.runs, {}, [](const RunDigest* run) { return std::pair(run->gpus.size(), run); });
  if (host.deciding->partial.empty() && fullest->gpus.size() > host.deciding->gpus.size()) {
    // A board that failed and then vanished must not leave its host green.
    add_finding(fleet, name, fullest->verdict == Verdict::fail ? Verdict::error : Verdict::warn, "fewer-gpus",
                fmt::format("the host has {}, and had {} on {}", counted(host.deciding->gpus.size(), "GPU"),
                            fullest->gpus.size(), format_time(fullest->started)),
                host.deciding);
  }
  for (const CheckFinding& found : host.deciding->findings) {
    if (found.finding.verdict != Verdict::fail) {
      fleet.findings.push_back(located(found, *host.deciding, fleet));
    }
  }
  for (const Board* board : host.boards) {
    if (std::ranges::none_of(board->sightings, [](const Sighting& each) { return each.run->counts; })) {
      fleet.findings.push_back(on_board(*board, {Verdict::error, Action::fix_environment, "not-counted",
                                                 "this board has been in no run that counts"}));
    }
  }
}

/// A name with a domain matches the same name with none, but not one with another domain.
void check_roll(Fleet& fleet, const std::vector<std::string>& expected) {
  const auto bare = [](const std::string& name) { return name.substr(0, name.find('.')); };
  std::multimap<std::string, std::string> by_bare_name;
  for (const std::string& name : expected) {
    by_bare_name.emplace(bare(name), name);
  }
  std::set<std::string> missing(expected.begin(), expected.end());
  for (const auto& [name, host] : fleet.hosts) {
    const std::string lower = lower_case(name);
    const auto [first, last] = by_bare_name.equal_range(bare(lower));
    auto match = std::find_if(first, last, [&](const auto& entry) { return entry.second == lower; });
    if (match == last && std::distance(first, last) == 1 && (lower == first->first || first->second == first->first)) {
      match = first;
    }
    if (match == last) {
      add_finding(fleet, name, Verdict::warn, "unexpected-host", "this host is not in the list of expected hosts");
    } else {
      missing.erase(match->second);
    }
  }
  for (const std::string& name : missing) {
    fleet.hosts.try_emplace(name);
    add_finding(fleet, name, Verdict::error, "missing-host", "this host never reported");
  }
}

void settle_verdicts(Fleet& fleet) {
  for (auto& [uuid, board] : fleet.boards) {
    const auto counted = std::find_if(board.sightings.rbegin(), board.sightings.rend(),
                                      [](const Sighting& each) { return each.run->counts; });
    const bool unjudged = counted == board.sightings.rend() || fleet.hosts.at(board.host()).deciding == nullptr;
    board.verdict = std::max(board.verdict == Verdict::fail ? Verdict::fail : Verdict::pass,
                             unjudged ? Verdict::error : counted->digest->verdict);
  }
  fleet.verdict = Verdict::pass;
  for (const FleetFinding& each : fleet.findings) {
    const auto raise = [&](Verdict& verdict) { verdict = std::max(verdict, each.finding.verdict); };
    raise(fleet.verdict);
    if (const auto host = fleet.hosts.find(each.host); host != fleet.hosts.end()) {
      raise(host->second.verdict);
    }
    if (each.board != nullptr) {
      raise(fleet.boards.at(each.board->gpu().uuid).verdict);
    }
  }
}

std::string headline_of(const Fleet& fleet) {
  std::map<Verdict, std::size_t> hosts;
  std::size_t gpus = 0;
  for (const auto& [name, host] : fleet.hosts) {
    ++hosts[host.verdict];
    gpus += host.boards.size();
  }
  std::vector<std::string> parts;
  const auto add = [&](std::size_t count, const char* what) {
    if (count > 0) {
      parts.push_back(fmt::format("{} {}", count, what));
    }
  };
  add(hosts[Verdict::fail], "failed");
  add(hosts[Verdict::error], "not judged");
  add(hosts[Verdict::warn], "warned");
  add(hosts[Verdict::pass], "passed");
  add(fleet.collection.unreadable.size(), "unreadable");
  return fmt::format("{}: {} with {}: {}", name_of(fleet.verdict), counted(fleet.hosts.size(), "host"),
                     counted(gpus, "GPU"), parts.empty() ? "no run was found" : join(parts, ", "));
}

}  // namespace

FleetFinding located(const CheckFinding& found, const RunDigest& run, const Fleet& fleet) {
  const std::string& id = found.finding.gpu;
  FleetFinding result{.finding = found.finding, .check = found.check, .host = run.host, .pci = id, .run = &run};
  for (const GpuDigest& digest : run.gpus) {
    if (!digest.gpu.uuid.empty() && !id.empty() && (digest.gpu.uuid == id || digest.gpu.pci == id)) {
      result.pci = digest.gpu.pci;
      result.board = &fleet.boards.at(digest.gpu.uuid);
    }
  }
  return result;
}

FleetFinding on_board(const Board& board, Finding finding) {
  return {.finding = std::move(finding),
          .host = board.host(),
          .pci = board.gpu().pci,
          .board = &board,
          .run = board.sightings.back().run};
}

Fleet merge_fleet(Collection collection, const Demands& demands) {
  Fleet fleet{.collection = std::move(collection), .required_plan = demands.plan};
  gather(fleet);
  for (auto& [name, host] : fleet.hosts) {
    install_boards(fleet, name, host);
    judge_host(fleet, name, host);
  }
  add_failures(fleet);
  add_comparisons(fleet);
  if (!demands.hosts.empty()) {
    check_roll(fleet, demands.hosts);
  }
  for (const std::string& reason : fleet.collection.unreadable) {
    add_finding(fleet, "", Verdict::error, "unreadable", reason);
  }
  if (fleet.hosts.empty() && fleet.findings.empty()) {
    add_finding(fleet, "", Verdict::error, "no-run", "the folders given hold no run");
  }
  std::ranges::stable_sort(fleet.findings, [](const FleetFinding& left, const FleetFinding& right) {
    return std::tie(right.finding.verdict, left.host, left.pci) < std::tie(left.finding.verdict, right.host, right.pci);
  });
  settle_verdicts(fleet);
  fleet.headline = headline_of(fleet);
  return fleet;
}

}  // namespace assay
