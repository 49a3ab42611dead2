#include "harness/supervisor/waiter.hpp"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>

#include "harness/support/errors.hpp"

namespace assay {
namespace {

/// Schedulers follow SIGTERM with SIGKILL after 10 s or more, and stopping takes up to three waits.
constexpr double kGraceSeconds = 2;
/// Oversleeping means that the job was suspended or its container paused. The children's silence was then no stall,
/// and they get this long to speak again.
constexpr double kThawSeconds = 1.5;

}  // namespace

Waiter::Waiter(double stall_seconds, std::optional<double> deadline_seconds)
    : stall_seconds_(stall_seconds), deadline_seconds_(deadline_seconds) {
  for (const int number : {SIGHUP, SIGPIPE, SIGXFSZ}) {
    std::signal(number, SIG_IGN);
  }
  std::signal(SIGCHLD, SIG_DFL);  // were it inherited as ignored, no child could be waited for
  sigset_t handled;
  sigemptyset(&handled);
  for (const int number : {SIGTERM, SIGINT, SIGCHLD, SIGUSR1}) {
    sigaddset(&handled, number);
  }
  sigprocmask(SIG_BLOCK, &handled, nullptr);
  signals_ = Descriptor(signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!signals_) {
    throw_errno("cannot watch for signals");
  }
}

void Waiter::wait(const std::vector<int>& descriptors, double seconds) {
  std::vector<pollfd> requests{{.fd = signals_.get(), .events = POLLIN}};
  for (const int descriptor : descriptors) {
    requests.push_back({.fd = descriptor, .events = POLLIN});
  }
  if (deadline_seconds_ && !stop_) {
    seconds = std::min(seconds, *deadline_seconds_ - clock_.seconds());
  }
  seconds = std::max(seconds, 0.0);
  const Stopwatch slept;
  poll(requests.data(), requests.size(), static_cast<int>(std::ceil(seconds * 1e3)));
  if (slept.seconds() > seconds + kThawSeconds) {
    sleep_seconds(kThawSeconds);
  }

  for (signalfd_siginfo signal{}; read(signals_.get(), &signal, sizeof signal) > 0;) {
    const auto number = static_cast<int>(signal.ssi_signo);
    released_ = released_ || number == SIGUSR1;
    if (!stop_ && (number == SIGTERM || number == SIGINT)) {
      stop_ = Stop{.cause = fmt::format("signal {} ({})", number, strsignal(number))};
    }
  }
  if (!stop_ && deadline_seconds_ && clock_.seconds() >= *deadline_seconds_) {
    stop_ = Stop{.by_deadline = true, .cause = "its deadline"};
  }
}

Waited Waiter::until(const std::vector<int>& descriptors, const std::function<bool()>& condition) {
  const Stopwatch waited;
  while (!condition()) {
    const double limit = stop_ ? std::min(kGraceSeconds, stall_seconds_) : stall_seconds_;
    if (waited.seconds() >= limit) {
      return limit < stall_seconds_ ? Waited::cut_short : Waited::timed_out;
    }
    wait(descriptors, std::min(limit - waited.seconds(), look_seconds()));
  }
  return Waited::done;
}

}  // namespace assay
