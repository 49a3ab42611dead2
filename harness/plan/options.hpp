#pragma once

#include <span>

#include "harness/model/check_info.hpp"
#include "harness/support/files.hpp"

namespace assay {

/// The check whose length --duration sets, and around which a burn-in is built.
inline constexpr std::string_view kBurnCheck = "burn.sustained";
inline constexpr const char* kBurnDuration = "burn.sustained.duration";

struct RunOptions {
  std::vector<std::string> command;
  Plan plan = Plan::standard;
  Path out;
  Path runs = "assay-runs";
  std::vector<std::string> gpus;
  std::vector<std::string> checks;
  std::vector<Path> thresholds;
  std::map<std::string, std::string> settings;
  std::optional<int> expect_gpus;
  std::optional<std::uint64_t> seed;
  std::string since;
  std::optional<int> injections;
  std::optional<double> deadline_seconds;
  double wait_idle_seconds = 0;
  double stall_seconds = 60;
};

/// An option of a run: `--name` on the command line, ASSAY_NAME in the environment.
struct OptionInfo {
  const char* name;
  const char* value_name;
  const char* help;
  /// The characters that part the values in the variable. Empty when the option is not repeatable.
  std::string_view separators;
  void (*apply)(RunOptions&, const std::string&);
};

std::span<const OptionInfo> option_table();

using GivenOptions = std::map<std::string, std::vector<std::string>>;

/// An option that is not in `given` comes from its variable. Throws an InputError that names the option or variable.
RunOptions read_options(const GivenOptions& given = {});

}  // namespace assay
