#include "harness/supervisor/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/plan/cases.hpp"
#include "harness/support/text.hpp"
#include "reports/printable.hpp"

namespace assay {
namespace {

constexpr double kSlowestHeartbeat = 60;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void say(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

Progress::Progress(const RunPlan& plan, std::size_t cases_left, Show show)
    : plan_(plan), show_(show), done_(plan.cases.size() - cases_left) {}

std::string Progress::count() const {
  const std::string total = std::to_string(plan_.cases.size());
  return show_ == Show::all ? fmt::format("[{:>{}}/{}] ", done_, total.size(), total) : "";
}

void Progress::show_live(const std::string& text) const {
  if (style_ == Style::colour) {
    say("\r\x1b[K" + printable(text.substr(0, terminal_width() - 1)));
  }
}

void Progress::started(const PlannedCase& planned) { show_live(count() + test_name(plan_, planned.id).full()); }

void Progress::status(const PlannedCase& planned, const std::string& text) {
  const std::string line = fmt::format("{}{}: {}", count(), test_name(plan_, planned.id).full(), text);
  show_live(line);
  Heartbeat& heartbeat = heartbeats_[planned.id];
  if (style_ == Style::plain && plan_.plan != Plan::prove && clock_.seconds() >= heartbeat.due) {
    say(printable(line) + "\n");
    heartbeat = {.due = clock_.seconds() + heartbeat.interval,
                 .interval = std::min(2 * heartbeat.interval, kSlowestHeartbeat)};
  }
}

void Progress::finished(const PlannedCase& planned, const Outcome& outcome, double seconds) {
  ++done_;
  const bool is_news = outcome.verdict >= Verdict::error;
  if (show_ != Show::all || planned.injection || (style_ == Style::colour && !is_news)) {
    return;
  }
  show_live({});
  say(fmt::format(
      "{}{} {} ({}){}\n", count(), painted(fmt::format("{:<5}", name_of(outcome.verdict)), outcome.verdict, style_),
      test_name(plan_, planned.id).full(), format_seconds(seconds), is_news ? ": " + printable(outcome.cause) : ""));
}

}  // namespace assay
