#include "reports/fleet/failures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/clock.hpp"
#include "harness/support/grouped.hpp"

namespace assay {
namespace {

using Slot = std::pair<std::string, std::string>;

Slot slot_of(const Sighting& sighting) { return {sighting.run->host, sighting.digest->gpu.pci}; }
Slot slot_of(const FleetFinding& failure) { return {failure.host, failure.pci}; }

bool repeats_check(const RunDigest& run, const FleetFinding& failure) {
  return run.counts && (failure.check.empty() ? run.verdict != Verdict::error : run.judged.contains(failure.check));
}

/// The first later run that judged the same thing again.
const RunDigest* retest_of(const FleetFinding& failure, const Fleet& fleet) {
  std::vector<const RunDigest*> runs;
  if (failure.board == nullptr) {
    runs = fleet.hosts.at(failure.host).runs;
  } else {
    std::ranges::transform(failure.board->sightings, std::back_inserter(runs), &Sighting::run);
  }
  const auto later = std::ranges::upper_bound(runs, failure.run);  // runs lie in one array, oldest first
  const auto retest =
      std::find_if(later, runs.end(), [&](const RunDigest* run) { return repeats_check(*run, failure); });
  return retest == runs.end() ? nullptr : *retest;
}

/// Where one kind of failure has shown, to tell a bad board from a bad slot.
class Trail {
 public:
  explicit Trail(const std::vector<FleetFinding>& failures) {
    for (const FleetFinding& failure : failures) {
      failed_.emplace(failure.board, slot_of(failure));
    }
  }

  void blame(FleetFinding& failure, const Fleet& fleet) const {
    const Slot slot = slot_of(failure);
    Outcomes elsewhere;
    for (const Sighting& sighting : failure.board->sightings) {
      if (slot_of(sighting) != slot) {
        note(elsewhere, *failure.board, sighting, failure);
      }
    }
    Outcomes others;
    for (const RunDigest* run : fleet.hosts.at(failure.host).runs) {
      for (const GpuDigest& digest : run->gpus) {
        const auto board = fleet.boards.find(digest.gpu.uuid);
        if (digest.gpu.pci == failure.pci && board != fleet.boards.end() && &board->second != failure.board) {
          note(others, board->second, {run, &digest}, failure);
        }
      }
    }
    std::tie(failure.blame, failure.history) = conclusion(elsewhere, others);
  }

 private:
  struct Outcomes {
    bool failed = false;
    bool passed = false;
  };

  void note(Outcomes& outcomes, const Board& board, const Sighting& sighting, const FleetFinding& failure) const {
    if (failed_.contains({&board, slot_of(sighting)})) {
      outcomes.failed = true;
    } else if (sighting.run > failure.run && repeats_check(*sighting.run, failure)) {
      outcomes.passed = true;  // a pass before the failure shows only that something broke since
    }
  }

  static std::pair<Blame, const char*> conclusion(Outcomes elsewhere, Outcomes others) {
    if (elsewhere.failed && others.failed) {
      return {Blame::unknown, "The board failed in another slot, and another board failed in this one. "};
    }
    if (elsewhere.failed) {
      return {Blame::board, "The fault followed the board to another slot. "};
    }
    if (others.failed) {
      return {Blame::slot, "The fault stayed with the slot: another board failed in it too. "};
    }
    if (elsewhere.passed == others.passed) {
      return {Blame::unknown, others.passed ? "After a swap, both the board and the slot passed. " : ""};
    }
    return others.passed ? std::pair{Blame::board, "The fault left with the board: another passed in its slot. "}
                         : std::pair{Blame::slot, "The board passed in another slot, which points to this one. "};
  }

  std::set<std::pair<const Board*, Slot>> failed_;
};

std::vector<FleetFinding> failures_in(const Fleet& fleet) {
  std::vector<FleetFinding> failures;
  for (const RunDigest& run : fleet.collection.runs) {
    for (const CheckFinding& found : run.findings) {
      if (!run.injected && found.finding.verdict == Verdict::fail) {
        failures.push_back(located(found, run, fleet));
      }
    }
  }
  return failures;
}

void file_failure(Fleet& fleet, FleetFinding failure) {
  const Board* board = failure.board;
  const bool for_good = board != nullptr && failure.finding.code == kMismatch;
  if (const RunDigest* retest = retest_of(failure, fleet); retest != nullptr && !for_good) {
    failure.history += fmt::format("Judged again on {}.", format_time(retest->started));
    fleet.earlier.push_back(std::move(failure));
    return;
  }
  if (board != nullptr) {
    fleet.boards.at(board->gpu().uuid).verdict = Verdict::fail;
    if (!board->installed) {
      failure.history += "The board has been taken out, and stays failed.";
      fleet.earlier.push_back(std::move(failure));
      return;
    }
  }
  if (failure.run < fleet.hosts.at(failure.host).deciding || (board != nullptr && board->host() != failure.host)) {
    failure.history +=
        fmt::format("Found on {} in {} {}; {}.", format_time(failure.run->started), failure.host, failure.pci,
                    for_good ? "no later pass clears a wrong result" : "no later run has judged this check");
  }
  if (board != nullptr) {
    std::tie(failure.host, failure.pci) = slot_of(board->sightings.back());
  }
  fleet.findings.push_back(std::move(failure));
}

/// Some boards carry several GPUs, and a repair can change a UUID. A serial of zeros is a placeholder.
void fail_same_serials(Fleet& fleet, const std::vector<FleetFinding>& failures) {
  std::map<std::string, const FleetFinding*> wrong;
  for (const FleetFinding& failure : failures) {
    const std::string serial = failure.board != nullptr ? failure.board->gpu().serial.value_or("") : "";
    if (failure.finding.code == kMismatch && serial.find_first_of("123456789") != std::string::npos) {
      wrong.emplace(serial, &failure);
    }
  }
  for (const auto& [uuid, board] : fleet.boards) {
    const auto found = wrong.find(board.gpu().serial.value_or(""));
    if (found != wrong.end() && board.installed && board.verdict != Verdict::fail) {
      const FleetFinding& failure = *found->second;
      fleet.findings.push_back(
          on_board(board, {Verdict::fail, failure.finding.action, kMismatch,
                           fmt::format("this serial number gave a wrong result on {} as {}",
                                       format_time(failure.run->started), failure.board->gpu().uuid)}));
    }
  }
}

}  // namespace

void add_failures(Fleet& fleet) {
  const std::vector<FleetFinding> failures = failures_in(fleet);
  for (auto& alike :
       grouped(failures, [](const FleetFinding& each) { return std::pair(each.check, each.finding.code); })) {
    const Trail trail(alike);
    for (FleetFinding& failure : alike) {
      if (failure.board != nullptr) {
        trail.blame(failure, fleet);
      }
      file_failure(fleet, std::move(failure));
    }
  }
  fail_same_serials(fleet, failures);
  std::ranges::stable_sort(fleet.earlier, std::greater{}, &FleetFinding::run);
}

}  // namespace assay
