#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <vector>

#include "harness/cli/catalogue.hpp"

namespace assay {

/// Does a subcommand's work once its options are parsed, and returns the exit code. An exception is printed as one
/// line, and the exit code is then 2.
using CommandBody = std::function<int()>;

/// A static one of these in a file of this folder adds a subcommand to gpu-assay.
struct Command {
  /// `examples` are whole command lines for the help. `declare` adds the options; what they fill must outlive it,
  /// so the body holds that in a shared_ptr.
  Command(std::string command_name, std::string command_summary, std::vector<std::string> command_examples,
          CommandBody (*command_declare)(CLI::App&));

  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  CommandBody (*declare)(CLI::App&);
};

}  // namespace assay
