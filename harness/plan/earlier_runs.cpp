#include "harness/plan/earlier_runs.hpp"

#include <algorithm>
#include <ctime>

#include "harness/journal/journal.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// A smaller bare number is more likely an age whose unit was left out.
constexpr double kEarliestStamp = 1e9;

std::optional<double> parse_calendar(const std::string& text) {
  for (const std::string_view format :
       {"%Y-%m-%dT%H:%M:%S%z", "%Y-%m-%d %H:%M:%S%z", "%Y-%m-%dT%H:%M%z", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    std::tm time{.tm_isdst = -1};
    const char* end = strptime(text.c_str(), std::string(format).c_str(), &time);
    if (end != nullptr && *end == '\0') {
      const long offset = time.tm_gmtoff;
      return static_cast<double>(format.ends_with('z') ? timegm(&time) - offset : std::mktime(&time));
    }
  }
  return std::nullopt;
}

/// The time of the run's last reading: what came later, it has not judged.
double end_of(const Path& run, const RunPlan& plan) {
  double end = plan.started;
  read_journal(run, [&](Record&& record) {
    if (const auto* reading = std::get_if<NodeReading>(&record)) {
      end = std::max(end, reading->time);
    }
  });
  return end;
}

std::optional<RunPlan> previous_plan(const Path& runs, const std::string& host) {
  std::vector<Path> folders;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(runs, absent)) {
    if (entry.path().filename().native().starts_with(host + "-")) {
      folders.push_back(entry.path());
    }
  }
  std::ranges::sort(folders, std::greater{});
  for (const Path& folder : folders) {
    try {
      if (RunPlan plan = read_plan(folder); plan.host == host && (plan.gpus_on_bus > 0 || plan.last_run_gpus)) {
        return plan;
      }
    } catch (const std::runtime_error&) {  // a damaged or foreign folder must not stop today's run
      continue;
    }
  }
  return std::nullopt;
}

/// A GPU that went missing stays missed, night after night, until a run states the new count.
int gpus_to_remember(const RunPlan& earlier) {
  return std::max(earlier.gpus_on_bus, earlier.expect_gpus.value_or(earlier.last_run_gpus.value_or(0)));
}

}  // namespace

std::string run_folder_name(const RunPlan& plan) {
  std::string time = format_time(plan.started);
  std::erase_if(time, [](char letter) { return letter == '-' || letter == ':'; });
  return plan.host + "-" + time;
}

std::optional<double> parse_moment(const std::string& text, double now) {
  if (const auto time = parse_calendar(text)) {
    return time;
  }
  const std::string number = text.substr(text.starts_with('@') ? 1 : 0);
  try {
    const double seconds = parse_seconds(number);
    if (number.find_first_not_of("0123456789.") != std::string::npos) {
      return now - seconds;
    }
    return seconds >= kEarliestStamp || text.starts_with('@') ? std::optional(seconds) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void look_back(RunPlan& plan, const RunOptions& options) {
  std::optional<RunPlan> earlier = previous_plan(options.runs, plan.host);
  if (std::filesystem::is_directory(options.since)) {
    const RunPlan baseline = read_plan(options.since);
    if (baseline.host != plan.host) {
      throw InputError("--since: {} is a run of the host {}, and this is {}", options.since, baseline.host, plan.host);
    }
    plan.since = end_of(options.since, baseline);
    plan.since_run = std::filesystem::canonical(options.since);
    earlier = earlier.value_or(baseline);
  } else if (!options.since.empty()) {
    plan.since = parse_moment(std::string(trimmed(options.since)), plan.started);
    if (!plan.since) {
      throw InputError(
          "--since: '{}' is neither a run folder nor a time; write it like 2027-01-02T16:57:40Z, '2027-01-02 16:57', "
          "@1798909060 or 12h",
          options.since);
    }
    if (*plan.since > plan.started + 1) {
      throw InputError("--since: {} is in the future", format_time(*plan.since));
    }
  }
  if (earlier && gpus_to_remember(*earlier) > 0) {
    plan.last_run_gpus = gpus_to_remember(*earlier);
  }
}

}  // namespace assay
