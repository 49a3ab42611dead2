#include <fcntl.h>
#include <unistd.h>

#include "harness/cli/command.hpp"
#include "harness/health/events.hpp"
#include "harness/journal/json.hpp"
#include "harness/kernel_log/saved_log.hpp"
#include "harness/support/text.hpp"
#include "reports/aligned.hpp"
#include "reports/console.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

struct Options {
  std::string file;
  bool strict = false;
  bool json = false;
};

std::string address_of(const Event& event) { return event.pci.empty() ? event.port : event.pci; }

void print_json(const std::vector<Event>& events, const std::vector<Finding>& findings) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](const std::optional<int>& number) { return number ? Json(*number) : Json(); };
  Json list = Json::array();
  for (std::size_t index = 0; index < events.size(); ++index) {
    const Event& event = events[index];
    const Finding& finding = findings[index];
    list.push_back({{"xid", or_null(event.xid)},
                    {"pci", address_of(event).empty() ? Json() : Json(address_of(event))},
                    {"count", event.count},
                    {"verdict", finding.verdict},
                    {"action", finding.action},
                    {"kind", event.kind},
                    {"sxid", or_null(event.sxid)},
                    {"synthetic", event.synthetic},
                    {"message", finding.message},
                    {"first_line", event.text}});
  }
  fmt::print("{}\n", dump_json(Json{{"verdict", worst_verdict(findings)}, {"events", std::move(list)}}, 2));
}

void print_text(const std::vector<Event>& events, const std::vector<Finding>& findings) {
  if (events.empty()) {
    fmt::print("{}: no GPU event in the log\n", painted("PASS", Verdict::pass, stdout_style()));
    return;
  }
  std::vector<Cells> rows{{"verdict", "device", "count", "action", "event"}};
  for (std::size_t index = 0; index < events.size(); ++index) {
    const Finding& finding = findings[index];
    rows.push_back({std::string(finding_label(finding.verdict)), address_of(events[index]),
                    std::to_string(events[index].count), std::string(name_of(finding.action)), finding.message});
  }
  fmt::print("{}\n\n", join(aligned(std::move(rows), [](std::size_t column) { return column == 2; }), "\n"));
  const Finding& worst =
      *std::ranges::max_element(findings, {}, [](const Finding& each) { return std::pair(each.verdict, each.action); });
  const std::string verdict = painted(name_of(worst.verdict), worst.verdict, stdout_style());
  if (worst.verdict == Verdict::pass) {
    fmt::print("{}: no event speaks against the hardware\n", verdict);
  } else {
    fmt::print("{}{}: {}\n", verdict, worst.gpu.empty() ? "" : " " + worst.gpu, finding_text(worst));
  }
}

int classify(const Options& options) {
  const bool piped = options.file == "-";
  // Without O_NONBLOCK /dev/kmsg would never end, but a named pipe must be waited for.
  const Descriptor log =
      piped ? Descriptor(dup(STDIN_FILENO))
            : open_file(options.file, O_RDONLY | (std::filesystem::is_character_file(options.file) ? O_NONBLOCK : 0));
  const std::vector<Event> events = incidents(read_saved_log(log, piped ? "standard input" : options.file));
  std::vector<Finding> findings;
  findings.reserve(events.size());
  for (const Event& event : events) {
    findings.push_back(judge_event(event, {.strict = options.strict}));
  }
  (options.json ? print_json : print_text)(events, findings);
  return exit_code(worst_verdict(findings));
}

CommandBody declare(CLI::App& command) {
  auto options = std::make_shared<Options>();
  command
      .add_option("FILE", options->file,
                  "Output of dmesg or journalctl, a syslog file or raw kmsg records; - is standard input")
      ->required();
  command.add_flag("--strict", options->strict, "Judge as the acceptance plan does");
  command.add_flag("--json", options->json, "Print JSON");
  return [options] { return classify(*options); };
}

const Command kLog("log", "Classify the GPU events in a saved kernel log",
                   {"sudo dmesg | gpu-assay log -", "gpu-assay log --strict --json /var/log/kern.log"}, declare);

}  // namespace
}  // namespace assay
