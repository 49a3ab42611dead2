#include "harness/supervisor/run_log.hpp"

#include <algorithm>

#include "harness/node/system.hpp"
#include "harness/plan/options.hpp"
#include "harness/support/clock.hpp"

namespace assay {
namespace {

bool is_hindered_burn(const CaseRecord& record) {
  return record.id.check == kBurnCheck && worst_verdict(record.findings) == Verdict::error &&
         std::ranges::count(record.findings, Action::fix_environment, &Finding::action) > 0;
}

}  // namespace

void RunLog::sitting(Moment moment) {
  journal_.append(Sitting{.moment = moment, .time = wall_time(), .boot_id = boot_id()});
}

void RunLog::started(const CaseId& id) { journal_.append(CaseStarted{.id = id, .time = wall_time()}); }

void RunLog::add(const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    journal_.append(RunFinding{.time = wall_time(), .finding = finding});
  }
}

History::History(const Path& run) {
  read_journal(run, [&](Record&& record) {
    if (const auto* sitting = std::get_if<Sitting>(&record)) {
      last_sitting = *sitting;
      if (sitting->moment == Moment::began) {
        interrupted.clear();
      }
    } else if (const auto* start = std::get_if<CaseStarted>(&record)) {
      started.insert(start->id);
      interrupted.push_back(start->id);
      last_sign_of_life = std::max(last_sign_of_life, start->time);
    } else if (const auto* result = std::get_if<CaseRecord>(&record)) {
      finished.insert(result->id);
      hindered_burns.erase(result->id);
      if (is_hindered_burn(*result)) {
        hindered_burns.insert(result->id);
      }
    } else if (const auto* telemetry = std::get_if<Telemetry>(&record)) {
      last_sign_of_life = std::max(last_sign_of_life, telemetry->time);
    }
  });
  std::erase_if(interrupted, [&](const CaseId& id) { return finished.contains(id); });
}

}  // namespace assay
