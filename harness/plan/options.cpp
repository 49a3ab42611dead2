#include "harness/plan/options.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

using Text = const std::string&;

template <typename Integer>
Integer parse_whole(Text text, Integer least, Integer most) {
  const std::string_view digits = trimmed(text);
  Integer value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc{} || end != digits.end() || value < least || value > most) {
    throw InputError("'{}' is not a whole number from {} to {}", text, least, most);
  }
  return value;
}

double parse_time_limit(Text text) {
  const double seconds = parse_seconds(text);
  if (seconds <= 0) {
    throw InputError("'{}' leaves no time", text);
  }
  return seconds;
}

Plan parse_plan(Text text) {
  const auto plan = enum_named<Plan>(lower_case(trimmed(text)));
  if (plan == Plan::prove) {
    throw InputError("that plan has a command of its own: gpu-assay prove");
  }
  if (!plan) {
    constexpr auto kNames = enum_names(Plan{});
    const std::vector<std::string> names(kNames.begin(), kNames.end() - 1);
    throw InputError("'{}' is not one of {}; did you mean '{}'?", text, join(names, ", "), nearest_name(text, names));
  }
  return *plan;
}

void add_setting(RunOptions& options, Text text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw InputError("'{}' is not of the form CHECK.PARAM=VALUE", text);
  }
  options.settings[lower_case(trimmed(text.substr(0, equals)))] = trimmed(text.substr(equals + 1));
}

void set_duration(RunOptions& options, Text text) {
  parse_time_limit(text);
  options.settings[kBurnDuration] = trimmed(text);
}

void add_names(std::vector<std::string>& names, Text list) {
  for (const std::string& name : split(list, ',')) {
    names.emplace_back(trimmed(name));
  }
}

constexpr std::array kOptions{
    OptionInfo{"plan", "PLAN", "probe, quick, standard (the default), acceptance or burn-in", "",
               [](RunOptions& options, Text text) { options.plan = parse_plan(text); }},
    OptionInfo{"out", "DIR", "The run folder, new or empty", "",
               [](RunOptions& options, Text text) { options.out = text; }},
    OptionInfo{"runs", "DIR", "Where the run folder goes without --out (default assay-runs)", "",
               [](RunOptions& options, Text text) { options.runs = text; }},
    OptionInfo{"gpu", "ID", "Only this GPU: its UUID, PCI address, or index as nvidia-smi shows it", "; ",
               [](RunOptions& options, Text text) { add_names(options.gpus, text); }},
    OptionInfo{"check", "GLOB", "Only the checks that match, such as 'memory.*'", "; ",
               [](RunOptions& options, Text text) { add_names(options.checks, text); }},
    OptionInfo{"thresholds", "FILE", "A threshold file to lay over the model's", ":;",
               [](RunOptions& options, Text text) { options.thresholds.emplace_back(text); }},
    OptionInfo{"set", "CHECK.PARAM=VALUE", "Change a parameter; 'gpu-assay list' shows them", "; ", add_setting},
    OptionInfo{"expect-gpus", "N", "How many GPUs the node should have", "",
               [](RunOptions& options, Text text) { options.expect_gpus = parse_whole(text, 1, 1024); }},
    OptionInfo{"duration", "TIME", "How long to burn, such as 72h", "", set_duration},
    OptionInfo{"seed", "N", "The seed of all test data (default: a new one)", "",
               [](RunOptions& options, Text text) { options.seed = parse_whole<std::uint64_t>(text, 0, UINT64_MAX); }},
    OptionInfo{"since", "RUN|TIME", "Also judge log events and counter growth since that run or time", "",
               [](RunOptions& options, Text text) { options.since = text; }},
    OptionInfo{"wait-idle", "TIME", "How long to wait for a busy GPU", "",
               [](RunOptions& options, Text text) { options.wait_idle_seconds = parse_seconds(text); }},
    OptionInfo{"deadline", "TIME", "Stop the run after this long", "",
               [](RunOptions& options, Text text) { options.deadline_seconds = parse_time_limit(text); }},
    OptionInfo{"stall", "TIME", "How long a case or the driver may show no progress (default 60s)", "",
               [](RunOptions& options, Text text) { options.stall_seconds = parse_time_limit(text); }},
    OptionInfo{"injections", "N", "Faults of each kind for each check (default: at least 10, and 500 in all)", "",
               [](RunOptions& options, Text text) { options.injections = parse_whole(text, 1, 1000); }},
};

std::string variable_name(const OptionInfo& option) {
  std::string name = fmt::format("ASSAY_{}", option.name);
  std::ranges::transform(name, name.begin(), [](char letter) { return letter == '-' ? '_' : std::toupper(letter); });
  return name;
}

std::vector<std::string> variable_values(const OptionInfo& option) {
  std::string text = environment_variable(variable_name(option).c_str()).value_or("");
  std::ranges::replace_if(text, [&](char letter) { return std::ranges::count(option.separators, letter) > 0; }, '\0');
  std::vector<std::string> values = split(text, '\0');
  std::erase_if(values, [](Text value) { return trimmed(value).empty(); });
  return values;
}

}  // namespace

std::span<const OptionInfo> option_table() { return kOptions; }

RunOptions read_options(const GivenOptions& given) {
  RunOptions options;
  for (const OptionInfo& option : kOptions) {
    const auto found = given.find(option.name);
    const bool typed = found != given.end() && !found->second.empty();
    try {
      for (const std::string& value : typed ? found->second : variable_values(option)) {
        if (trimmed(value).empty()) {
          throw InputError("the value is empty");
        }
        option.apply(options, value);
      }
    } catch (const InputError& error) {
      throw InputError("{}: {}", typed ? fmt::format("--{}", option.name) : variable_name(option), error.what());
    }
  }
  options.command = split(read_file("/proc/self/cmdline"), '\0');
  return options;
}

}  // namespace assay
