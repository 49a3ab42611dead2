#include "tests/selftest/scripted/script.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "harness/plan/cases.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"

namespace assay::selftest {
namespace {

Path trace_file() { return environment_variable("SCRIPT_TRACE").value_or("/dev/null"); }

[[noreturn]] void crash() {
  std::fputs("about to crash\n", stderr);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::abort();
}

/// Shows progress until the test makes the file `release` beside the trace.
void hold(Case& running) {
  trace(running, "held");
  while (!std::filesystem::exists(trace_file().parent_path() / "release")) {
    running.progress("holding");
    sleep_seconds(0.01);
  }
}

void end_badly(Case& running, const std::string& action) {
  if (action == "crash") {
    crash();
  } else if (action == "exit") {
    std::exit(0);
  } else if (action == "hang") {
    trace(running, "held");
    while (true) {
      pause();
    }
  } else if (action == "throw") {
    throw std::runtime_error("a scripted exception");
  } else if (action == "not-ready") {
    throw CaseStopped({.action = Action::fix_environment, .code = "cuda", .message = "system not ready"});
  } else if (action == "lose-context") {
    throw CaseStopped({.verdict = Verdict::fail, .code = "cuda", .message = "an illegal address"}, true);
  }
}

void plant(Case& running, const std::string& action) {
  running.record.planted = fmt::format("offset {:#x}", running.injection->seed % 4096);
  if (action != "blind") {
    running.mismatch("a planted fault", action == "blame-elsewhere" ? "SM 1" : running.record.planted);
  }
}

}  // namespace

std::string action_for(const std::string& name) {
  for (const std::string& entry : split(environment_variable("SCRIPT").value_or(""), ' ')) {
    if (const auto parts = split(entry, '='); matches_glob(parts.at(0), name)) {
      return parts.at(1);
    }
  }
  return "";
}

void trace(const Case& running, std::string_view event, std::string_view detail) {
  write_all(open_file(trace_file(), O_WRONLY | O_CREAT | O_APPEND),
            fmt::format("{} {} {} {}\n", event, test_name(running.plan, running.record.id).full(), getpid(), detail),
            trace_file());
}

void play(Case& running) {
  static bool first_time = true;
  const std::string action = action_for(test_name(running.plan, running.record.id).full());
  trace(running, "begin", environment_variable("CUDA_VISIBLE_DEVICES").value_or("-"));
  if (action == "hold" || action == "hold-then-crash") {
    hold(running);
  }
  if (action == "mismatch" || action == "mismatch-then-crash" ||
      (action == "mismatch-once" && std::exchange(first_time, false))) {
    running.mismatch("a scripted wrong result", "SM 17");
  }
  if (action == "mismatch-then-crash") {
    running.services.record(running.record.findings.back());
  }
  end_badly(running, action.ends_with("then-crash") ? "crash" : action);
  if (action == "linger") {
    sleep_seconds(0.03);
  } else if (action == "chatter") {
    fmt::print("{}\n", std::string(200'000, 'x'));
  }
  if (action == "skip") {
    running.record.not_applicable = "this GPU has no such unit";
  } else if (action != "idle") {
    if (running.injection) {
      plant(running, action);
    }
    running.measure("rate", action == "slow" ? 50.25 : 100.25);
  }
  trace(running, "end");
}

}  // namespace assay::selftest
