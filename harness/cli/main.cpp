#include <fmt/core.h>

#include <map>

#include "harness/cli/command.hpp"
#include "harness/model/verdict.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

std::map<std::string, const Command*>& commands() {
  static std::map<std::string, const Command*> by_name;
  return by_name;
}

std::string examples_text(const std::vector<std::string>& examples) {
  return examples.empty() ? "" : "Examples:\n  " + join(examples, "\n  ") + "\n";
}

int refuse(std::string_view reason) {
  fmt::print(stderr, "ERROR: {}\n", reason);
  return exit_code(Verdict::error);
}

int run_command(int argc, char** argv) {
  CLI::App app("Tells whether the NVIDIA GPUs in this node are healthy.", "gpu-assay");
  app.set_version_flag("--version", fmt::format("gpu-assay {}", suite_version()));
  app.require_subcommand(1);
  app.footer(examples_text({"gpu-assay run --plan quick", "gpu-assay run --plan acceptance --expect-gpus 8",
                            "gpu-assay run --help"}) +
             "\nExit codes: 0 passed, 1 evidence against the hardware, 2 could not judge.");
  std::map<std::string, CommandBody> bodies;
  std::vector<std::string> names;
  for (const auto& [name, command] : commands()) {
    bodies[name] =
        command->declare(*app.add_subcommand(name, command->summary)->footer(examples_text(command->examples)));
    names.push_back(name);
  }
  const std::string first = argc > 1 ? argv[1] : "";
  if (!first.empty() && !first.starts_with('-') && !bodies.contains(first)) {
    return refuse(fmt::format("'{}' is not a command; did you mean '{}'?", first, nearest_name(first, names)));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return refuse(fmt::format("{}; see 'gpu-assay {}--help'", error.what(), bodies.contains(first) ? first + " " : ""));
  }
  return bodies.at(app.get_subcommands().front()->get_name())();
}

}  // namespace

Command::Command(std::string command_name, std::string command_summary, std::vector<std::string> command_examples,
                 CommandBody (*command_declare)(CLI::App&))
    : name(std::move(command_name)),
      summary(std::move(command_summary)),
      examples(std::move(command_examples)),
      declare(command_declare) {
  commands()[name] = this;
}

}  // namespace assay

int main(int argc, char** argv) {
  try {
    return assay::run_command(argc, argv);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    return assay::refuse(error.what());
  }
}
