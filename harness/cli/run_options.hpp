#pragma once

#include <memory>

#include "harness/cli/command.hpp"
#include "harness/plan/options.hpp"

namespace assay {

/// Adds the options of a run that `wanted` accepts by name. Parsing fills the result.
inline std::shared_ptr<GivenOptions> add_run_options(CLI::App& app,
                                                     const std::function<bool(std::string_view)>& wanted) {
  auto given = std::make_shared<GivenOptions>();
  for (const OptionInfo& option : option_table()) {
    if (wanted(option.name)) {
      const bool repeatable = !option.separators.empty();
      app.add_option_function<std::string>(
             std::string("--") + option.name, [](const std::string&) {},
             std::string(option.help) + (repeatable ? " (repeatable)" : ""))
          ->each([given, &option](const std::string& value) { (*given)[option.name].push_back(value); })
          ->type_name(option.value_name)
          ->multi_option_policy(repeatable ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::Throw);
    }
  }
  return given;
}

}  // namespace assay
