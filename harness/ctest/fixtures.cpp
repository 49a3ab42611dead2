#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "harness/ctest/session.hpp"
#include "harness/ctest/steps.hpp"
#include "harness/ipc/lock.hpp"
#include "harness/supervisor/progress.hpp"
#include "harness/supervisor/supervisor.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "reports/printable.hpp"
#include "reports/wording.hpp"

namespace assay::ctest {
namespace {

using Note = Session::Note;

/// Nobody watches a nightly run start, so even bad variables leave a run folder: else `latest` would still be last
/// night's pass.
std::vector<Finding> create_run(std::optional<Supervisor>& supervisor) {
  try {
    return supervisor.emplace(options_from_environment()).create();
  } catch (const InputError& error) {
    const Finding refusal{.action = Action::fix_environment, .code = "usage", .message = error.what()};
    supervisor.emplace(folders_from_environment()).create_refused(refusal);
    return {refusal};
  }
}

/// Tells the set-up test its exit code, and lets go of the pipes on which ctest waits.
void detach(Descriptor& to_set_up, int code) {
  const Descriptor nowhere = open_file("/dev/null", O_RDWR);
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    dup2(nowhere.get(), number);
  }
  write_all(to_set_up, std::string(1, static_cast<char>(code)), "the set-up's pipe");
  to_set_up = Descriptor();
}

void keep_run(const Session& session, Descriptor& to_set_up) {
  std::optional<Supervisor> supervisor;
  const std::vector<Finding> obstacles = create_run(supervisor);
  session.write(Note::run, supervisor->folder().native());
  session.write(Note::keeper, std::to_string(getpid()));
  session.write(Note::locked_gpus, join(supervisor->locked_gpus(), "\n"));
  std::string causes;
  for (const Finding& obstacle : obstacles) {
    causes += printable(fmt::format("{}: {}", name_of(obstacle.verdict), finding_text(obstacle))) + "\n";
  }
  if (!obstacles.empty()) {
    causes += "In a build folder, 'ctest -L selftest' runs the suite's own tests alone, which need no GPU.\n";
    session.write(Note::summary, causes);
  }
  say(printable("Run folder: " + supervisor->folder().native()) + "\n" + causes);
  detach(to_set_up, exit_code(worst_verdict(obstacles)));

  supervisor->keep([&] { return !session.ctest_lives(); });
  if (!supervisor->finish()) {
    conclude(supervisor->folder());
  }
}

/// A filter cannot be seen from inside a test; it shows only in the tests that never started.
void narrow_to_started_cases(const Path& run) {
  RunPlan plan = read_plan(run);
  const History history(run);
  const std::size_t planned = plan.cases.size();
  if (std::erase_if(plan.cases, [&](const PlannedCase& each) { return !history.started.contains(each.id); }) > 0) {
    plan.partial.push_back(fmt::format("ctest ran only {} of the {} cases", plan.cases.size(), planned));
    write_plan(run, plan);
  }
}

}  // namespace

int set_up() {
  const Session session;
  if (session.read(Note::run)) {  // ctest --repeat
    return session.read(Note::summary) ? exit_code(Verdict::error) : 0;
  }
  std::array<int, 2> ends{};
  const pid_t keeper = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (keeper < 0) {
    throw_errno("cannot start the run's supervisor");
  }
  const Descriptor from_keeper(ends[0]);
  if (keeper == 0) {
    Descriptor to_set_up(ends[1]);
    try {
      keep_run(session, to_set_up);
    } catch (const std::exception& error) {
      session.write(Note::summary, printable(fmt::format("ERROR: {}", error.what())) + "\n");
      throw;
    }
    _exit(0);
  }
  close(ends[1]);
  char code = 0;
  return read(from_keeper.get(), &code, 1) == 1 ? code : exit_code(Verdict::error);
}

int clean_up() {
  const Session session;
  const Path run = session.run();
  bool told = false;
  const Descriptor ended = lock_run(run, [&] {
    if (!std::exchange(told, true)) {
      kill(std::stoi(session.read(Note::keeper).value()), SIGUSR1);
    }
    sleep_seconds(kLockRetrySeconds);
    return true;  // each of the keeper's waits has a limit
  });
  narrow_to_started_cases(run);
  const Report report = conclude(run);
  const std::string place = printable("Run folder: " + run.native()) + "\n";
  say(place + report_text(report, Style::plain));
  std::string summary = session.read(Note::summary).value_or("");
  if (summary.empty()) {
    for (const std::string& mark : run_marks(report)) {
      summary += printable(mark) + "\n";
    }
    summary += printable(report.headline) + "\n";
  }
  session.write(Note::summary, summary.starts_with(place) ? summary : place + summary);
  return exit_code(report.verdict);
}

std::string take_summary() {
  const Session session;
  std::string summary = session.read(Note::summary).value_or("");
  session.clear();
  return summary;
}

}  // namespace assay::ctest
